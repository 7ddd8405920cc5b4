// What a spec refers to for its storage and for whom its API server believes.
import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import { signatureAlgorithm, supportedKeys } from '../pki/algorithms.ts';
import { authorityOf, validityProblem } from '../pki/authority.ts';
import { hasNameConstraints } from '../pki/certificates.ts';
import { isKeyPair, isSameAuthority, publicKeyOf } from '../pki/inspection.ts';
import { keyToPem, readCertificates, readPrivateKey, readPublicKeys } from '../pki/pem.ts';
import { encryptionProblem } from './encryption-configuration.ts';
import type { Reference, Values } from './inputs.ts';
import {
  adoptedCA,
  clientCA,
  encryption,
  externalEtcd,
  pairIn,
  rootCA,
  rootIn,
  signingKey,
} from './identity-roles.ts';

export function identityReferences(spec: HostedClusterSpec): Reference[] {
  const { adoption } = spec;
  return [
    {
      role: externalEtcd.role,
      path: 'spec.etcd.unmanaged.tls.clientSecret',
      kind: 'Secret',
      name: spec.etcd.unmanaged?.tls.clientSecret.name,
      keys: [externalEtcd.ca, externalEtcd.cert, externalEtcd.key],
      problem: (values) => bundleProblem(values, externalEtcd.ca) ?? etcdClientProblem(values),
    },
    {
      role: clientCA.role,
      path: 'spec.configuration.apiServer.clientCA',
      kind: 'ConfigMap',
      name: spec.configuration?.apiServer?.clientCA?.name,
      keys: [clientCA.bundle],
      problem: (values) => bundleProblem(values, clientCA.bundle),
    },
    {
      role: signingKey.role,
      path: 'spec.serviceAccountSigningKey',
      kind: 'Secret',
      name: spec.serviceAccountSigningKey?.name,
      keys: [signingKey.key],
      optionalKeys: [signingKey.old],
      problem: signingKeyProblem,
    },
    {
      role: adoptedCA.role,
      path: 'spec.adoption.certificateAuthority',
      kind: 'Secret',
      name: adoption?.certificateAuthority.name,
      keys: [adoptedCA.cert, adoptedCA.key],
      problem: authorityProblem,
    },
    {
      role: rootCA.role,
      path: 'spec.pki.rootCA',
      kind: 'Secret',
      name: spec.pki?.rootCA?.name,
      keys: [rootCA.cert, rootCA.key],
      optionalKeys: [rootCA.above],
      problem: rootProblem,
    },
    {
      role: encryption.role,
      path: 'spec.adoption.encryptionConfiguration',
      kind: 'Secret',
      name: adoption?.encryptionConfiguration?.name,
      keys: [encryption.file],
      problem: (values, inUse) =>
        encryptionProblem(
          values[encryption.file] ?? '',
          inUse?.[encryption.file],
          adoption?.retiredEncryptionKeys ?? [],
        ),
    },
  ];
}

function bundleProblem(values: Values, key: string): string | undefined {
  return readCertificates(values[key] ?? '')?.length
    ? undefined
    : `must hold PEM certificates, and only those, in "${key}".`;
}

function etcdClientProblem(values: Values): string | undefined {
  return isKeyPair(pairIn(values, externalEtcd))
    ? undefined
    : `must hold a PEM certificate in "${externalEtcd.cert}" and its key in "${externalEtcd.key}".`;
}

function signingKeyProblem(values: Values, inUse?: Values): string | undefined {
  const { [signingKey.key]: text = '', [signingKey.old]: old = '' } = values;
  const key = readPrivateKey(text);
  if (!key) return `must hold a PEM private key, with no passphrase, in "${signingKey.key}".`;
  if (!signatureAlgorithm(key)) return `holds a key that is not ${supportedKeys}.`;
  const oldKeys = readPublicKeys(old) ?? [];
  if (old.trim() && !(oldKeys.length > 0 && oldKeys.every(signatureAlgorithm)))
    return `must hold PEM public keys in "${signingKey.old}", each ${supportedKeys}.`;
  const trusted = [publicKeyOf(text), ...oldKeys.map(keyToPem)];
  return inUse && !trusted.includes(publicKeyOf(inUse[signingKey.key] ?? ''))
    ? `would make every token invalid at once. Put the public half of the key in use in "${signingKey.old}"; a later edit can remove it.`
    : undefined;
}

function authorityProblem(values: Values, inUse?: Values): string | undefined {
  const authority = authorityOf(pairIn(values, adoptedCA));
  if ('problem' in authority) return authority.problem;
  const adopted = inUse && authorityOf(pairIn(inUse, adoptedCA));
  if (adopted && 'key' in adopted && !isSameAuthority(authority, adopted))
    return 'holds another CA than the one that was adopted. Put that one back, or renew it with the same key and subject.';
  return validityProblem(authority);
}

function rootProblem(values: Values): string | undefined {
  const authority = rootIn(values);
  if ('problem' in authority) return authority.problem;
  return [authority.cert, ...authority.above].some(hasNameConstraints)
    ? "holds a CA with name constraints. The API server's certificate needs names such as kubernetes.default and localhost, so use one without."
    : validityProblem(authority);
}
