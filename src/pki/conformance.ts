// Whether a certificate that someone else issued would do the job of one of ours.
import type { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { signatureAlgorithm, supportedKeys } from './algorithms.ts';
import type { CertificateRequest, KeyPair } from './certificates.ts';
import { isIssuedBy, isKeyPair } from './inspection.ts';
import { readCertificates } from './pem.ts';
import { usageIDs } from './x509.ts';

interface Requirement extends Pick<CertificateRequest, 'hosts' | 'usages'> {
  /** Where the subject is a user's name. */
  subject?: Pick<CertificateRequest, 'commonName' | 'groups'> | undefined;
  trusted: X509Certificate[];
  /** Completes "is not issued by". */
  issuer: string;
}

/** The end of a sentence about the Secret that holds the pair. */
export function conformanceProblem(pair: KeyPair, wanted: Requirement, now: Date): string | undefined {
  const [leaf, ...chain] = readCertificates(pair.cert) ?? [];
  if (!leaf) return 'has no PEM certificate in tls.crt';
  if (!isKeyPair(pair)) return "has no PEM key in tls.key that is the certificate's";
  if (!signatureAlgorithm(leaf.publicKey)) return `has a key that is not ${supportedKeys}`;
  const period = periodProblem(leaf, now);
  if (period) return period;
  const issuers = (all: X509Certificate[]): X509Certificate[] =>
    all.filter((each) => each.ca && !periodProblem(each, now));
  if (!leadsTo(leaf, issuers(chain), issuers(wanted.trusted))) return `is not issued by ${wanted.issuer}`;
  // Node's `keyUsage` is the extended one. A certificate without it may do anything.
  const usage = wanted.usages.find((each) => leaf.keyUsage && !leaf.keyUsage.includes(usageIDs[each]));
  if (usage) return `lacks the extended key usage ${usage}Auth`;
  const lacking = [...new Set(wanted.hosts)].filter((host) => !isFor(leaf, host));
  if (lacking.length > 0) return `lacks the names ${lacking.join(', ')}`;
  const { commonName, groups = [] } = wanted.subject ?? {};
  const parts = commonName ? [...groups.map((group) => `O=${group}`), `CN=${commonName}`] : [];
  const subject = (leaf.subject ?? '').split('\n');
  return parts.every((part) => subject.includes(part)) ? undefined : `needs the subject ${parts.join(',')}`;
}

function periodProblem({ validFrom, validTo }: X509Certificate, now: Date): string | undefined {
  const [from, to] = [new Date(validFrom), new Date(validTo)];
  if (to < now) return `expired at ${to.toISOString()}`;
  return from > now ? `is not valid until ${from.toISOString()}` : undefined;
}

function leadsTo(leaf: X509Certificate, chain: X509Certificate[], trusted: X509Certificate[]): boolean {
  if (trusted.some((each) => isIssuedBy(leaf, each))) return true;
  const issuer = chain.find((each) => isIssuedBy(leaf, each));
  return (
    issuer !== undefined &&
    leadsTo(
      issuer,
      chain.filter((each) => each !== issuer),
      trusted,
    )
  );
}

function isFor(leaf: X509Certificate, host: string): boolean {
  if (isIP(host)) return leaf.checkIP(host) !== undefined;
  if (host.startsWith('*')) return (leaf.subjectAltName ?? '').split(', ').includes(`DNS:${host}`);
  // Go reads no name from the subject.
  return leaf.checkHost(host, { subject: 'never' }) !== undefined;
}
