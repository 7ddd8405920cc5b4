import { request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Content, Image } from './image.ts';

const silenceLimitMs = 120_000;

interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
}

/** Pushes to a registry that speaks plain HTTP and asks for no credentials. */
export class RegistryPusher {
  readonly #origin: URL;
  /** For each blob that was sent or is on its way, a repository that will have it. */
  readonly #holders = new Map<string, Promise<string>>();

  constructor(origin: string) {
    this.#origin = new URL(origin);
  }

  /** Sends only what the registry lacks. Returns false if the tag named this image already. */
  async push(repository: string, tag: string, image: Image, signal?: AbortSignal): Promise<boolean> {
    const { manifest } = image;
    const path = `/v2/${repository}/manifests/${tag}`;
    const current = await this.#send('HEAD', path, [200, 404], { accept: manifest.mediaType, signal });
    if (current.headers['docker-content-digest'] === manifest.digest) return false;

    for (const blob of image.blobs) {
      const holder = this.#holders.get(blob.digest);
      const sent = this.#ensureBlob(repository, blob, holder, signal).then(() => repository);
      if (!holder) this.#holders.set(blob.digest, sent);
      await sent;
    }
    await this.#send('PUT', path, [201], { body: manifest, signal });
    return true;
  }

  async #ensureBlob(
    repository: string,
    blob: Content,
    holder: Promise<string> | undefined,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    const from = await holder?.catch(() => undefined);
    const blobs = `/v2/${repository}/blobs`;
    if ((await this.#send('HEAD', `${blobs}/${blob.digest}`, [200, 404], { signal })).status === 200) return;

    const mount = from ? `?mount=${blob.digest}&from=${from}` : '';
    const started = await this.#send('POST', `${blobs}/uploads/${mount}`, [201, 202], { signal });
    if (started.status === 201) return;
    const upload = new URL(started.headers.location ?? '', this.#origin);
    upload.searchParams.set('digest', blob.digest);
    const body = { ...blob, mediaType: 'application/octet-stream' };
    // Only the path is taken from the reply, so nothing is ever sent to another host.
    await this.#send('PUT', upload.pathname + upload.search, [201], { body, signal });
  }

  async #send(
    method: string,
    path: string,
    expected: number[],
    { accept = '*/*', body, signal }: { accept?: string; body?: Content; signal: AbortSignal | undefined },
  ): Promise<Reply> {
    const headers = { accept, ...(body && { 'content-type': body.mediaType, 'content-length': body.size }) };
    const outgoing = request(this.#origin, { method, path, headers, signal, timeout: silenceLimitMs });
    outgoing.on('timeout', () => outgoing.destroy(new Error(`no answer for ${silenceLimitMs / 1000} s`)));
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        outgoing.on('response', resolve).on('error', reject);
        pipeline(body?.open() ?? [], outgoing).catch(reject);
      });
      const status = response.statusCode ?? 0;
      const reason = (await text(response)).trim().slice(0, 300);
      if (!expected.includes(status)) throw new Error(`it answered ${status} ${reason}`.trim());
      return { status, headers: response.headers };
    } catch (error) {
      outgoing.destroy();
      signal?.throwIfAborted();
      const cause = error instanceof Error ? error.message : String(error);
      const what = `${method} ${path.replace(/\?.*/, '')}`;
      throw new Error(`cannot push to the registry at ${this.#origin.host} (${what}): ${cause}`, {
        cause: error,
      });
    }
  }
}
