// A CA that someone else made.
import { X509Certificate } from 'node:crypto';
import { signatureAlgorithm, supportedKeys } from './algorithms.ts';
import type { KeyPair } from './certificates.ts';
import { isIssuedBy } from './inspection.ts';
import { certificatesToPem, keyToPem, readCertificates, readPrivateKey } from './pem.ts';

interface Authority extends KeyPair {
  /** Every certificate that came with it, for verifying what it has issued. */
  bundle: string;
  /** The same without the CAs above it. Trusted for clients, those would let in the rest of their organisation. */
  clientBundle: string;
  /** The CAs above it, ending with the root. */
  above: string[];
}

/** `cert` may hold other certificates too. A problem is the end of a sentence about what holds the pair. */
export function authorityOf(pair: KeyPair): Authority | { problem: string } {
  const all = readCertificates(pair.cert);
  const key = readPrivateKey(pair.key);
  if (!all?.length) return { problem: 'holds no certificate, or a damaged one. It must be PEM.' };
  if (!key) return { problem: 'holds no private key that can be read. It must be PEM, with no passphrase.' };
  if (!signatureAlgorithm(key)) return { problem: `holds a key that is not ${supportedKeys}.` };

  // A CA that was renewed with the same key is there twice.
  const [own] = all
    .filter((each) => each.checkPrivateKey(key))
    .toSorted((a, b) => Date.parse(b.validTo) - Date.parse(a.validTo));
  if (!own) return { problem: "holds a key that is not its certificate's." };
  const chain = chainOf(own, all);
  const problem = chainProblem(chain);
  if (problem) return { problem };
  return {
    cert: own.toString(),
    key: keyToPem(key),
    bundle: certificatesToPem(all),
    above: chain.slice(1).map(String),
    clientBundle: certificatesToPem(all.filter((each) => each === own || !chain.includes(each))),
  };
}

function chainOf(certificate: X509Certificate, all: X509Certificate[]): X509Certificate[] {
  if (isIssuedBy(certificate, certificate)) return [certificate];
  const others = all.filter((each) => each !== certificate);
  const issuer = others.find((each) => isIssuedBy(certificate, each));
  return [certificate, ...(issuer ? chainOf(issuer, others) : [])];
}

function chainProblem(chain: X509Certificate[]): string | undefined {
  if (!chain.every(({ ca }) => ca))
    return 'holds a certificate that is not a CA. kubeadm keeps its CA in pki/ca.crt and pki/ca.key.';
  return chain.some((each) => isIssuedBy(each, each))
    ? undefined
    : 'holds an intermediate CA without its root. Append the certificates of the CAs above it.';
}

/** Apart from `authorityOf`, so that what is rendered does not depend on the clock. */
export function validityProblem({ cert }: KeyPair, now: Date = new Date()): string | undefined {
  const { validFrom, validTo } = new X509Certificate(cert);
  const [from, to] = [new Date(validFrom), new Date(validTo)];
  if (to < now) return `holds a CA that expired at ${to.toISOString()}. Renew it with the same key.`;
  return from > now ? `holds a CA that is not valid until ${from.toISOString()}.` : undefined;
}
