// The two places where simple signatures are kept: a lookaside web server, and the registry's extension API.
import * as z from 'zod';
import { readBounded, type Http } from '../../oci/http.ts';
import { readListing, signatureLimits, type Source } from './image-source.ts';

const maxRedirects = 5;

export interface Lookaside {
  http: Http;
  url: string;
  login: Partial<Record<string, string>> | undefined;
  signal: AbortSignal;
}

/** They are numbered from 1, and the first gap ends them. */
export async function lookasideSignatures(
  store: Lookaside,
  repository: string,
  digest: string,
): Promise<Buffer[]> {
  const signatures: Buffer[] = [];
  while (signatures.length < signatureLimits.count) {
    const url = new URL(store.url);
    url.pathname = `${url.pathname.replace(/\/$/, '')}/${repository}@${digest.replace(':', '=')}/signature-${signatures.length + 1}`;
    // S3 answers 403 for what it lacks, unless the reader may list the bucket.
    const signature = await download(store, url, signatures.length > 0 ? [403, 404] : [404]);
    if (!signature) break;
    signatures.push(signature);
  }
  return signatures;
}

async function download(
  { http, login, signal }: Lookaside,
  first: URL,
  absent: number[],
): Promise<Buffer | undefined> {
  const store = `the signature store ${first.host}`;
  const pair = login && `${login['username']?.trim()}:${login['password']?.replace(/\r?\n$/, '')}`;
  let url = first;
  for (let redirects = 0; redirects <= maxRedirects; redirects++) {
    const headers: Record<string, string> =
      pair && url.origin === first.origin
        ? { authorization: `Basic ${Buffer.from(pair).toString('base64')}` }
        : {};
    const reply = await http.send({ method: 'GET', url, headers, signal });
    const status = reply.statusCode ?? 0;
    if (status === 200) {
      const bytes = await readBounded(reply, url.host, signatureLimits.bytes);
      if (bytes) return bytes;
      throw new Error(`${store} sent a signature larger than ${signatureLimits.bytes >> 10} KiB`);
    }
    reply.destroy();
    if (absent.includes(status)) return undefined;
    const { location } = reply.headers;
    if (!location || ![301, 302, 303, 307, 308].includes(status))
      throw new Error(`${store} answered with status ${status}`);
    const next = URL.parse(location, url.href);
    if (!next || !['https:', first.protocol].includes(next.protocol))
      throw new Error(`${store} redirected to something other than an https URL`);
    url = next;
  }
  throw new Error(`${store} redirected more than ${maxRedirects} times`);
}

const extensionReply = z.object({
  signatures: z.array(z.object({ schemaVersion: z.number(), type: z.string(), content: z.string() })),
});

export async function extensionSignatures(source: Source): Promise<Buffer[]> {
  const path = `/extensions/v2/${source.repository}/signatures/${source.digest}`;
  const { signatures = [] } = (await readListing(source, path, extensionReply)) ?? {};
  return signatures
    .filter(({ schemaVersion, type }) => schemaVersion === 2 && type === 'atomic')
    .slice(0, signatureLimits.count)
    .map(({ content }) => Buffer.from(content, 'base64'));
}
