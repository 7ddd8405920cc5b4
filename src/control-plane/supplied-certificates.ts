// With PKI reconciliation off, the user keeps each key and certificate in the control-plane namespace, under the
// name that ours would have. Pods read a mounted Secret as it changes, so they get only a copy that has been checked.
import type { X509Certificate } from 'node:crypto';
import { manifest, type Secret, secrets } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import { signatureAlgorithm, supportedKeys } from '../pki/algorithms.ts';
import { conformanceProblem } from '../pki/conformance.ts';
import { isIssuedBy, isKeyPair, publicKeyOf } from '../pki/inspection.ts';
import { certificatesToPem, keyToPem, readCertificates, readPrivateKey, readPublicKeys } from '../pki/pem.ts';
import { type Certificate, trustOf } from './certificate.ts';
import { certificates, certificatesOf } from './certificates.ts';
import type { ControlPlane } from './control-plane.ts';
import { pairIn, signingKey } from './identity-roles.ts';
import type { Values } from './inputs.ts';
import {
  checkedSuffix,
  type KeyName,
  keyNamesOf,
  serviceAccountFields,
  serviceAccountKey,
  signerFields,
  signers,
} from './keys.ts';
import { ownedBy } from './ownership.ts';

/** What to copy, or the end of a sentence that says what is wrong. */
type Reading = Values | string;
type Read = (name: string) => Values | undefined;

const leafFields = { cert: 'tls.crt', key: 'tls.key' };
/** Their clients are let in by issuer alone. */
const anonymous: KeyName[] = [signers.etcd, signers.etcdPeer, signers.tunnel];

const forServers: KeyName[] = [signers.root, signers.ignition];

/** All or nothing, since the certificates must fit each other. */
export function readSupplied(
  controlPlane: ControlPlane,
  read: Read,
  now: Date = new Date(),
): { copies: Secret[]; problems: string[] } {
  const readings = new Map<string, Reading>();
  const valuesOf = (name: string): Values | undefined => {
    const reading = readings.get(name);
    return typeof reading === 'object' ? reading : undefined;
  };
  const copyOf = (name: string, more: Values = {}): Secret =>
    manifest(secrets, {
      metadata: { name: name + checkedSuffix },
      data: encodeData({ ...valuesOf(name), ...more }),
    });

  const keys = keyNamesOf(controlPlane.spec);
  for (const name of keys)
    readings.set(
      name,
      name === serviceAccountKey ? tokenKey(controlPlane, read(name)) : signer(name, read(name)),
    );
  for (const name of anonymous) {
    if (sharesKey(valuesOf(name), valuesOf(signers.cluster)))
      readings.set(name, `trusts ${signers.cluster}, which would let every node in. Give it a CA of its own`);
  }
  const leaves = certificatesOf(controlPlane);
  for (const each of leaves)
    readings.set(
      each.secret,
      leaf(each, controlPlane, { values: read(each.secret), issuer: valuesOf(each.signer) }, now),
    );

  const problems = [...readings].flatMap(([name, reading]) =>
    typeof reading === 'string' ? `${name} ${reading}` : [],
  );
  if (problems.length > 0) return { copies: [], problems };
  const copies = [
    ...keys.map((name) => copyOf(name)),
    ...leaves.map((each) => copyOf(each.secret, trustOf(each, controlPlane, copyOf))),
  ];
  return { copies: copies.map((each) => ownedBy(controlPlane, each)), problems };
}

function signer(name: KeyName, values: Values | undefined): Reading {
  if (!values) return 'is missing';
  const pair = pairIn(values, signerFields);
  const [own] = readCertificates(pair.cert) ?? [];
  const all = readCertificates(`${pair.cert}\n${values[signerFields.bundle] ?? ''}`);
  if (!own?.ca || !all)
    return `needs a CA's PEM certificate in ${signerFields.cert}, and nothing else in ${signerFields.bundle}`;
  const isRoot = (each: X509Certificate): boolean => isIssuedBy(each, each);
  if (anonymous.includes(name) && !all.every(isRoot))
    return 'holds an intermediate CA. Whatever its root issued would be let in, so give it a root of its own';
  // OpenSSL follows a chain to its end.
  if (forServers.includes(name) && !all.some(isRoot))
    return `holds an intermediate CA without its root. Append that to ${signerFields.cert}`;
  // Trusted for clients, the CAs above would let in the rest of their organisation.
  const isAbove = (each: X509Certificate): boolean =>
    all.some((other) => !isRoot(other) && isIssuedBy(other, each));
  const trusted = forServers.includes(name) ? all : all.filter((each) => !isAbove(each));
  const trust = {
    [signerFields.cert]: own.toString(),
    [signerFields.bundle]: [...new Set(trusted.map(String))].toSorted().join(''),
  };
  if (name !== signers.cluster) return trust;
  const key = readPrivateKey(pair.key);
  return key && isKeyPair(pair)
    ? { ...trust, [signerFields.key]: keyToPem(key) }
    : `needs the CA's key in ${signerFields.key}, for the controller manager to sign with`;
}

/** Whether what `other` issues would verify against the bundle of `values`. */
function sharesKey(values: Values | undefined, other: Values | undefined): boolean {
  const [own] = readCertificates(other?.[signerFields.cert] ?? '') ?? [];
  const trusted = readCertificates(values?.[signerFields.bundle] ?? '') ?? [];
  return (
    own !== undefined && trusted.some((each) => each.publicKey.equals(own.publicKey) || isIssuedBy(own, each))
  );
}

function tokenKey({ inputs }: ControlPlane, values: Values | undefined): Reading {
  const given = inputs[signingKey.role]?.values;
  const [text, others] = given
    ? [given[signingKey.key], given[signingKey.old]]
    : [values?.[serviceAccountFields.key], values?.[serviceAccountFields.bundle]];
  if (!given && !values) return 'is missing';
  const key = readPrivateKey(text ?? '');
  const trusted = readPublicKeys(others ?? '');
  if (!key || !signatureAlgorithm(key))
    return `needs a PEM key in ${serviceAccountFields.key}: ${supportedKeys}`;
  if (!trusted) return `has a damaged key in ${serviceAccountFields.bundle}`;
  return {
    [serviceAccountFields.key]: keyToPem(key),
    [serviceAccountFields.bundle]: [...new Set([publicKeyOf(keyToPem(key)), ...trusted.map(keyToPem)])].join(
      '',
    ),
  };
}

function leaf(
  certificate: Certificate,
  controlPlane: ControlPlane,
  { values, issuer }: Record<'values' | 'issuer', Values | undefined>,
  now: Date,
): Reading {
  const hosts = [...new Set(certificate.hosts?.(controlPlane))];
  const isUser =
    hosts.length === 0 &&
    (!anonymous.includes(certificate.signer) || certificate === certificates.tunnelClient);
  if (!values) return hosts.length > 0 ? `is missing (for ${hosts.join(', ')})` : 'is missing';
  // Its signer is reported already.
  if (!issuer) return {};
  const pair = pairIn(values, leafFields);
  const problem = conformanceProblem(
    pair,
    {
      hosts,
      usages: certificate.usages,
      subject: isUser ? certificate : undefined,
      trusted: readCertificates(issuer[signerFields.bundle] ?? '') ?? [],
      issuer: `a valid CA in ${certificate.signer}`,
    },
    now,
  );
  return (
    problem ?? {
      [leafFields.cert]: certificatesToPem(readCertificates(pair.cert) ?? []),
      [leafFields.key]: pair.key,
    }
  );
}
