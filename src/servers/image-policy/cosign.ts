// Signatures that cosign made with a key. Sigstore's own verifier needs Node 22, and adds only what keyless signing needs.
import { verify, type KeyObject } from 'node:crypto';
import * as z from 'zod';
import { cosignKeys } from '../../api/image-policy-secrets.ts';
import { digestPattern } from '../../oci/reference.ts';
import { readListing, shaped, signatureLimits, type Source } from './image-source.ts';
import { claimOfType, type Signer } from './simple-signing.ts';

interface Signature {
  signed: Buffer;
  value: string;
  /** What `signed` says that it is for. */
  digests: string[];
}

const signPredicate = 'https://sigstore.dev/cosign/sign/v1';
const inToto = 'application/vnd.in-toto+json';

const descriptor = z.object({
  mediaType: z.string(),
  digest: z.string().regex(digestPattern),
  size: z.number(),
  annotations: z.record(z.string(), z.string()).nullish(),
});
const index = z.object({ manifests: z.array(descriptor).nullish(), schemaVersion: z.literal(2) });
const manifest = z.object({ layers: z.array(descriptor) });
const bundle = z.object({
  dsseEnvelope: z.object({
    payload: z.string(),
    payloadType: z.literal(inToto),
    signatures: z.tuple([z.object({ sig: z.string() })]),
  }),
});
// An attestation is signed in the same way, and says something else: that the image was scanned, say.
const statement = z.object({
  predicateType: z.literal(signPredicate),
  subject: z.array(z.object({ digest: z.object({ sha256: z.string().regex(/^[\da-f]{64}$/) }) })).min(1),
});
const claim = claimOfType('cosign container image signature');

/** Throws unless one of the signer's keys signed this digest. */
export async function checkCosignSignatures(source: Source, { origin, keys }: Signer): Promise<void> {
  const trusted = cosignKeys(keys);
  let nearest: string | undefined;
  for (const signatures of [bundledSignatures, taggedSignatures]) {
    for await (const signature of signatures(source)) {
      if (!trusted.some((key) => isBy(key, signature)))
        nearest ??= `none of its cosign signatures is by a key in ${origin}`;
      else if (signature.digests.includes(source.digest)) return;
      else nearest = `its cosign signature is for ${signature.digests[0]}, and the image is ${source.digest}`;
    }
  }
  throw new Error(nearest ?? `${source.digest} has no cosign signature`);
}

const curveHashes: Partial<Record<string, string>> = { secp384r1: 'sha384', secp521r1: 'sha512' };

function isBy(key: KeyObject, { signed, value }: Signature): boolean {
  const hashes = new Set(['sha256', curveHashes[key.asymmetricKeyDetails?.namedCurve ?? ''] ?? 'sha256']);
  return [...hashes].some((hash) => verify(hash, signed, key, Buffer.from(value, 'base64')));
}

/** From cosign 3 on: bundles that refer to the image. Where a registry lacks the referrers API, a tag lists them. */
async function* bundledSignatures(source: Source): AsyncGenerator<Signature> {
  const referrers =
    (await readListing(source, `referrers/${source.digest}`, index)) ??
    (await readListing(source, `manifests/${tagFor(source)}`, index));
  const candidates = (referrers?.manifests ?? []).filter(
    ({ annotations }) =>
      (annotations?.['dev.sigstore.bundle.predicateType'] ?? signPredicate) === signPredicate,
  );
  for (const { digest } of candidates.slice(-signatureLimits.count)) {
    const [layer] = (await readListing(source, `manifests/${digest}`, manifest))?.layers ?? [];
    if (!layer?.mediaType.startsWith('application/vnd.dev.sigstore.bundle')) continue;
    const envelope = shaped(await readLayer(source, layer), bundle)?.dsseEnvelope;
    const payload = Buffer.from(envelope?.payload ?? '', 'base64');
    const subjects = shaped(payload, statement)?.subject;
    if (!envelope || !subjects) continue;
    yield {
      signed: Buffer.concat([Buffer.from(`DSSEv1 ${inToto.length} ${inToto} ${payload.length} `), payload]),
      value: envelope.signatures[0].sig,
      digests: subjects.map((subject) => `sha256:${subject.digest.sha256}`),
    };
  }
}

/** Before that: the layers of an image whose tag ends in `.sig`. */
async function* taggedSignatures(source: Source): AsyncGenerator<Signature> {
  const { layers = [] } = (await readListing(source, `manifests/${tagFor(source)}.sig`, manifest)) ?? {};
  for (const layer of layers.slice(-signatureLimits.count)) {
    const value = layer.annotations?.['dev.cosignproject.cosign/signature'];
    const signed = value ? await readLayer(source, layer) : undefined;
    const digest = shaped(signed, claim)?.digest;
    if (value && signed && digest) yield { signed, value, digests: [digest] };
  }
}

function tagFor({ digest }: Source): string {
  return digest.replace(':', '-');
}

async function readLayer(
  source: Source,
  { digest, size }: z.output<typeof descriptor>,
): Promise<Buffer | undefined> {
  return size > signatureLimits.bytes ? undefined : source.read(`blobs/${digest}`, signatureLimits.bytes);
}
