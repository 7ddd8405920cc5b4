// Judges one image by sets of rules, each of which must admit it.
import {
  readPolicy,
  secretsOf,
  type ImageRule,
  type Policy,
  type PolicySecret,
} from '../../api/image-policy-rules.ts';
import { secretKeys, secretProblem } from '../../api/image-policy-secrets.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { messageOf } from '../../kube/errors.ts';
import { Recent } from '../../kube/recent.ts';
import type { Keychain } from '../../oci/credentials.ts';
import { Http, type HttpSettings } from '../../oci/http.ts';
import { parseReference, type Reference } from '../../oci/reference.ts';
import type { Locations } from '../../release/image-rewriting.ts';
import { checkCosignSignatures } from './cosign.ts';
import { ImageSources, type Source } from './image-source.ts';
import { bestMatch, type Match } from './matching.ts';
import { extensionSignatures, lookasideSignatures } from './signature-stores.ts';
import { checkSimpleSignatures, type Signer } from './simple-signing.ts';

const maxVerified = 2000;

export interface SecretContent {
  /** How messages name it. */
  origin: string;
  /** Undefined if it does not exist. */
  values: Partial<Record<string, string>> | undefined;
}

export interface RuleSet {
  /** How messages name it. */
  origin: string;
  rules: ImageRule[];
  readSecret(secret: PolicySecret): Promise<SecretContent>;
}

export interface Access {
  keychains(): Promise<Keychain[]>;
  /** How old an earlier success may be. */
  maxAgeMs: number;
  /** How old an earlier look-up of a tag may be. Without this, the registry is asked. */
  tagMaxAgeMs?: number;
  signal: AbortSignal;
}

interface Subject {
  image: Reference;
  /** Asks the registry once, so that every rule judges the same digest. */
  source: () => Promise<Source>;
  access: Access;
}

/** By the field that names each. */
type Secrets = Partial<Record<string, SecretContent>>;

export class Verifier {
  readonly #sources: ImageSources;
  readonly #http: Http;
  /** Only successes, by digest, policy and keys. None of those depends on whose credential fetched the signature. */
  readonly #verified = new Recent<{ at: number }>(maxVerified);

  readonly #tags = new Recent<{ at: number; digest: string }>(maxVerified);

  constructor(settings: HttpSettings, mirrors: Locations['imageContentSources']) {
    this.#sources = new ImageSources(settings, mirrors);
    this.#http = new Http(settings);
  }

  /** Returns the name to run the image by, or throws the reason to deny it. */
  async judge(name: string, ruleSets: RuleSet[], access: Access): Promise<string> {
    const image = parseReference(name);
    let found: Promise<Source> | undefined;
    const subject = { image, access, source: () => (found ??= this.#find(image, access)) };

    let pin: string | undefined;
    for (const set of ruleSets) {
      const match = bestMatch(set.rules, image);
      if (!match) throw new Error(`it matches no repository in ${set.origin}`);
      const digest = await this.#apply(match, set, subject).catch((cause: unknown) => {
        throw new Error(`${messageOf(cause)} (rule ${JSON.stringify(match.rule.name)} in ${set.origin})`, {
          cause,
        });
      });
      pin ??= digest;
    }
    if (!pin || image.digest) return name;
    // The tag stays, because rules and signatures name it, and the pod is judged again under this name.
    return `${name.endsWith(`:${image.tag}`) ? name : `${name}:${image.tag}`}@${pin}`;
  }

  /** Returns the digest if the rule pins. */
  async #apply({ rule, byTag }: Match, set: RuleSet, subject: Subject): Promise<string | undefined> {
    const policy = checkablePolicy(rule);
    const { image } = subject;
    const needsSignature = secretsOf(policy).some(({ use }) => use !== 'store');
    if (byTag && !needsSignature) await this.#confirmTag(subject);
    if (!policy.simple?.requirements?.length && !policy.cosign) return undefined;

    const secrets = await readSecrets(policy, set);
    const digest = image.digest ?? (await this.#digestOf(image, subject.access, subject.source));
    const memory = this.#verified.get(contentHash([{ ...image, digest }, policy, secrets], 64), () => ({
      at: -Infinity,
    }));
    if (needsSignature && performance.now() - memory.at > subject.access.maxAgeMs) {
      if ((await subject.source()).digest !== digest) throw new Error('its tag has just been moved');
      await this.#checkSimple(policy, secrets, subject);
      if (policy.cosign)
        await checkCosignSignatures(await subject.source(), signerIn(secrets['cosign.keySecret']));
      memory.at = performance.now();
    }
    return policy.mutateImage === false ? undefined : digest;
  }

  async #checkSimple(
    { simple = {} }: Policy,
    secrets: Secrets,
    { image, source, access }: Subject,
  ): Promise<void> {
    const { requirements = [], storeURL: url } = simple;
    if (!requirements.some(({ type }) => type === 'signedBy')) return;

    const found = await source();
    const store = { http: this.#http, login: secrets['simple.storeSecret']?.values, signal: access.signal };
    const stored = url ? await lookasideSignatures({ ...store, url }, image.repository, found.digest) : [];
    const signatures = stored.length > 0 ? stored : await extensionSignatures(found);
    if (signatures.length === 0) throw new Error(`${found.digest} has no simple signature`);

    for (const [index, { type, signedIdentity }] of requirements.entries()) {
      if (type !== 'signedBy') continue;
      const signer = signerIn(secrets[`simple.requirements[${index}].keySecret`]);
      await checkSimpleSignatures(signatures, { image, digest: found.digest }, signer, signedIdentity);
    }
  }

  /** A node ignores the tag beside a digest, so any digest could borrow a tag that is let through. */
  async #confirmTag({ image: { digest, ...tagged }, access }: Subject): Promise<void> {
    if (digest && (await this.#digestOf(tagged, access, () => this.#find(tagged, access))) !== digest)
      throw new Error(`the rule is for the tag ${tagged.tag}, which names another digest`);
  }

  async #digestOf(
    tagged: Reference,
    { tagMaxAgeMs = 0 }: Access,
    source: Subject['source'],
  ): Promise<string> {
    const memory = this.#tags.get(contentHash(tagged, 64), () => ({ at: -Infinity, digest: '' }));
    if (performance.now() - memory.at < tagMaxAgeMs) return memory.digest;
    const { digest } = await source();
    Object.assign(memory, { digest, at: performance.now() });
    return digest;
  }

  async #find(image: Reference, access: Access): Promise<Source> {
    return this.#sources.find(image, await access.keychains(), access.signal);
  }
}

function checkablePolicy(rule: ImageRule): Policy {
  const { policy, problems } = readPolicy(rule.policy, 'policy');
  if (!policy) throw new Error(`the rule cannot be checked: ${problems[0]?.path} ${problems[0]?.message}`);
  if (policy.simple?.requirements?.some(({ type }) => type === 'reject'))
    throw new Error('the rule rejects it');
  const beyond =
    (policy.trust?.enabled && 'Docker Content Trust (policy.trust)') ||
    (policy.vulnerability?.ICCRVA?.enabled && 'a Vulnerability Advisor report (policy.vulnerability.ICCRVA)');
  if (beyond) throw new Error(`the rule requires ${beyond}, which the built-in verifier cannot check`);
  return policy;
}

async function readSecrets(policy: Policy, set: RuleSet): Promise<Secrets> {
  const secrets: Secrets = {};
  for (const secret of secretsOf(policy)) {
    const { origin, values } = await set.readSecret(secret);
    const problem = values ? secretProblem(secret.use, values) : 'does not exist';
    if (problem) throw new Error(`${origin} ${problem}`);
    secrets[secret.field] = {
      origin,
      values: Object.fromEntries(secretKeys[secret.use].map((key) => [key, values?.[key]])),
    };
  }
  return secrets;
}

function signerIn(secret: SecretContent | undefined): Signer {
  return { origin: secret?.origin ?? 'no Secret', keys: secret?.values?.['key'] ?? '' };
}
