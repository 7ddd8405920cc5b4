// The user's own serving certificates, which the API server picks by the name that a client asks for.
import type { KeyObject, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import type { HostedCluster, HostedClusterSpec } from '../api/hosted-cluster.ts';
import { controlPlaneNamespace } from '../api/names.ts';
import { hostnameOf, isPrivate, privateNameOf, strategyOf } from '../api/publishing.ts';
import { dnsSubdomainProblem } from '../api/syntax.ts';
import { flags } from '../kube/container.ts';
import { isKeyPair } from '../pki/inspection.ts';
import { certificatesToPem, readCertificates, readPrivateKey } from '../pki/pem.ts';
import type { Part } from './component.ts';
import type { ControlPlane } from './control-plane.ts';
import type { Reference, Values } from './inputs.ts';
import { internalAPINames } from './internal-names.ts';
import { certificateMount } from './mounts.ts';

type Spec = Pick<HostedClusterSpec, 'configuration'>;

interface Entry {
  role: string;
  path: string;
  secret: string | undefined;
  names: string[];
}

function entriesOf({ configuration }: Spec): Entry[] {
  return (configuration?.apiServer?.servingCerts?.namedCertificates ?? []).map((entry, index) => ({
    role: `named-certificate-${index}`,
    path: `spec.configuration.apiServer.servingCerts.namedCertificates[${index}]`,
    secret: entry.servingCertificate?.name,
    names: (entry.names ?? []).map((name) => name.toLowerCase()),
  }));
}

/** The names at which clients trust only the cluster's own CA. */
function reservedNames({ metadata, spec, status }: HostedCluster): string[] {
  const forNodes = isPrivate(spec)
    ? privateNameOf(metadata.name, 'APIServer')
    : (hostnameOf(spec, 'APIServer') ??
      strategyOf(spec, 'APIServer')?.nodePort?.address ??
      status?.controlPlaneEndpoint?.host);
  return [
    ...internalAPINames(controlPlaneNamespace(metadata)),
    ...(spec.adoption?.apiServerNames ?? []),
    forNodes ?? '',
  ];
}

export function namedCertificateReferences(cluster: HostedCluster): Reference[] {
  return entriesOf(cluster.spec).map(({ role, path, secret, names }) => ({
    role,
    path,
    kind: 'Secret',
    name: secret,
    keys: ['tls.crt', 'tls.key'],
    optionalKeys: ['ca.crt'],
    problem: (values) => pairProblem(values) ?? namesProblem(names, values, reservedNames(cluster)),
  }));
}

function leafOf(values: Values): X509Certificate | undefined {
  return readCertificates(values['tls.crt'] ?? '')?.[0];
}

function pairProblem(values: Values): string | undefined {
  const { 'tls.crt': cert = '', 'tls.key': key = '', 'ca.crt': ca = '' } = values;
  const leaf = leafOf(values);
  if (!leaf) return 'has no certificate in tls.crt, or a damaged one. It must be PEM.';
  if (!readCertificates(ca)) return 'has a damaged certificate in ca.crt.';
  const parsed = readPrivateKey(key);
  if (!parsed) return 'has no private key in tls.key that can be read. It must be PEM, with no passphrase.';
  if (!isKeyPair({ cert, key })) return 'has a key that is not that of the first certificate in tls.crt.';
  if (!isServable(parsed))
    return 'has a key that the API server cannot use. Use RSA of 2048 bits or more, P-256, P-384, P-521 or Ed25519.';
  const [from, to] = [new Date(leaf.validFrom), new Date(leaf.validTo)];
  if (to.getTime() <= Date.now()) return `has a certificate that expired at ${to.toISOString()}. Renew it.`;
  return from.getTime() > Date.now()
    ? `has a certificate that is not valid until ${from.toISOString()}.`
    : undefined;
}

function isServable({ asymmetricKeyType: type, asymmetricKeyDetails: details = {} }: KeyObject): boolean {
  if (type === 'rsa') return (details.modulusLength ?? 0) >= 2048;
  return type === 'ed25519' || ['prime256v1', 'secp384r1', 'secp521r1'].includes(details.namedCurve ?? '');
}

function namesIn(values: Values): string[] {
  const entries = (leafOf(values)?.subjectAltName ?? '').split(', ');
  return entries.flatMap((entry) => /^DNS:([-*.\w]+)$/.exec(entry)?.[1]?.toLowerCase() ?? []);
}

/** As the API server matches them: exactly, or with a star for the first label. */
function covers(pattern: string, host: string): boolean {
  const name = host.toLowerCase();
  return pattern === name || pattern === name.replace(/^[^.]*/, '*');
}

function namesProblem(given: string[], values: Values, reserved: string[]): string | undefined {
  const held = namesIn(values);
  if (held.length === 0) return 'has a certificate with no DNS name among its subject alternative names.';
  for (const name of given.length > 0 ? given : held) {
    if (isIP(name) || dnsSubdomainProblem(name.replace(/^\*\./, '')))
      return `is given for ${JSON.stringify(name)}, which is not a DNS name.`;
    const broken = reserved.find((host) => covers(name, host));
    if (broken)
      return `would be served for ${broken}, where nodes and pods trust only the cluster's own CA. List other names for it, such as spec.kubeAPIServerDNSName.`;
    if (!held.some((each) => covers(each, name))) return `has a certificate that is not for ${name}.`;
  }
  return undefined;
}

interface Served {
  secret: string;
  names: string[];
  values: Values;
}

function servedBy(controlPlane: ControlPlane): Served[] {
  const { spec, inputs, namespace, endpoints } = controlPlane;
  // A load balancer may report a name after the spec was checked.
  const reserved = [...internalAPINames(namespace), endpoints.forNodes.host];
  return entriesOf(spec).flatMap(({ role, names: given }) => {
    const input = inputs[role];
    const wanted = given.length > 0 ? given : namesIn(input?.values ?? {});
    const names = wanted.filter((name) => !reserved.some((host) => covers(name, host)));
    return input && names.length > 0 ? { ...input, names } : [];
  });
}

export function namedCertificateFlags(controlPlane: ControlPlane): Part {
  const served = servedBy(controlPlane).map((each) => ({ names: each.names, mount: certificateMount(each) }));
  return {
    mounts: served.map(({ mount }) => mount),
    flags: served.flatMap(({ mount, names }) =>
      flags({ 'tls-sni-cert-key': `${mount.cert},${mount.key}:${names.join(',')}` }),
    ),
  };
}

/** The Secret of the certificate to serve for this host. An exact name wins over a star. */
export function namedCertificateFor(
  controlPlane: ControlPlane,
  host: string,
): { secret: string } | undefined {
  const served = servedBy(controlPlane).filter(({ names }) => names.some((name) => covers(name, host)));
  return served.find(({ names }) => names.includes(host)) ?? served[0];
}

/** What a client of this host must trust besides the cluster's own CA, as PEM. */
export function namedTrust(controlPlane: ControlPlane, host: string): string {
  const texts = servedBy(controlPlane)
    .filter(({ names }) => names.some((name) => covers(name, host)))
    .flatMap(({ values }) => [values['tls.crt'] ?? '', values['ca.crt'] ?? '']);
  return certificatesToPem(texts.flatMap((text) => readCertificates(text) ?? []));
}

/** How long until one of them expires or becomes valid, which no event tells. */
export function untilValidityChanges(spec: Spec, valuesOf: (secret: string) => Values): number {
  const waits = entriesOf(spec).flatMap(({ secret = '' }) => {
    const leaf = leafOf(valuesOf(secret));
    return leaf ? [leaf.validFrom, leaf.validTo].map((time) => Date.parse(time) - Date.now()) : [];
  });
  return Math.min(...waits.filter((ms) => ms >= 0)) + 1000;
}
