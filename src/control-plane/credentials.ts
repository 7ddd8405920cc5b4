// The Secrets that are issued from a cluster's keys: a certificate per identity, and kubeconfigs.
import { annotations } from '../api/names.ts';
import { certificateLifetimeMs, hasSuppliedCertificates } from '../api/pki-settings.ts';
import { customNameOf } from '../api/publishing.ts';
import type { Connection } from '../kube/connection.ts';
import { contentHash } from '../kube/content-hash.ts';
import { renderKubeconfig } from '../kube/kubeconfig.ts';
import { perObject } from '../kube/per-object.ts';
import { manifest, secrets, type Secret } from '../kube/resources.ts';
import { encodeData, secretValue } from '../kube/secret-data.ts';
import { issueCertificate, type CertificateRequest, type KeyPair } from '../pki/certificates.ts';
import { currentUntil } from '../pki/inspection.ts';
import { type Certificate, trustOf } from './certificate.ts';
import { certificates, certificatesOf } from './certificates.ts';
import { routerAdminSecret } from './components/router.ts';
import type { ControlPlane } from './control-plane.ts';
import { activeSigner, type FindSecret, requireValue, signerFields } from './keys.ts';
import { generateKubeadminPassword, hasKubeadmin, kubeadminPassword } from './login-modes.ts';
import { namedTrust } from './named-certificates.ts';
import { ownedBy } from './ownership.ts';
import { type Endpoint, endpointURL, localAPIServer } from './publishing.ts';

export const kubeconfigKey = 'kubeconfig';

/** The administrator's again, for `spec.kubeAPIServerDNSName`. */
export const customKubeconfig = 'custom-admin-kubeconfig';

export const kubeconfigs = {
  admin: { secret: 'admin-kubeconfig', identity: certificates.admin, published: true },
  controllerManager: {
    secret: 'kube-controller-manager-kubeconfig',
    identity: certificates.controllerManager,
    published: false,
  },
  scheduler: { secret: 'kube-scheduler-kubeconfig', identity: certificates.scheduler, published: false },
  autoscaler: {
    secret: 'cluster-autoscaler-kubeconfig',
    identity: certificates.autoscaler,
    published: false,
  },
  cloudController: {
    secret: 'cloud-controller-manager-kubeconfig',
    identity: certificates.cloudController,
    published: false,
  },
  openShiftAPI: {
    secret: 'openshift-apiserver-kubeconfig',
    identity: certificates.openShiftAPIClient,
    published: false,
  },
};

export function readCertificate(
  find: FindSecret,
  { secret }: Certificate,
): Required<Pick<Connection, 'cert' | 'key' | 'ca'>> {
  const read = (field: string): string => requireValue(find, secret, field);
  return { cert: read('tls.crt'), key: read('tls.key'), ca: read('ca.crt') };
}

/** Keeps each certificate that `find` has while it is still right, and issues the others. */
export async function credentialSecrets(controlPlane: ControlPlane, find: FindSecret): Promise<Secret[]> {
  const ours = hasSuppliedCertificates(controlPlane.spec) ? [] : certificatesOf(controlPlane);
  const issued = await Promise.all(ours.map((each) => certificateSecret(each, controlPlane, find)));
  const findIssued: FindSecret = (name) =>
    issued.find(({ metadata }) => metadata.name === name) ?? find(name);

  const kubeconfig = (
    { key = kubeconfigKey, ...metadata }: { name: string; key?: string; labels?: Record<string, string> },
    identity: Certificate,
    at: Endpoint,
  ): Secret => {
    const { ca, ...pair } = readCertificate(findIssued, identity);
    const entry = {
      name: controlPlane.namespace,
      server: endpointURL(at),
      ca: ca + namedTrust(controlPlane, at.host),
      ...pair,
    };
    return manifest(secrets, { metadata, data: encodeData({ [key]: renderKubeconfig([entry]) }) });
  };
  const { APIServer } = controlPlane.endpoints;
  const customName = customNameOf(controlPlane.spec);
  const { clusterApi } = controlPlane.platform;
  const others = [
    ...Object.values(kubeconfigs)
      .filter(({ identity }) => identity.isNeeded?.(controlPlane) ?? true)
      .map(({ secret, identity, published }) =>
        kubeconfig({ name: secret }, identity, published ? APIServer : localAPIServer),
      ),
    ...(customName
      ? [kubeconfig({ name: customKubeconfig }, certificates.admin, { ...APIServer, host: customName })]
      : []),
    ...(clusterApi ? [kubeconfig(clusterApi.kubeconfig, certificates.clusterApi, localAPIServer)] : []),
    ...(hasKubeadmin(controlPlane.spec, controlPlane.state) ? [passwordSecret(find)] : []),
    ...(controlPlane.state.router === 'Own' ? [await routerAdminSecret(find)] : []),
  ];
  return [...issued, ...others].map((secret) => ownedBy(controlPlane, secret, 'credentials'));
}

function passwordSecret(find: FindSecret): Secret {
  const { secret: name, key } = kubeadminPassword;
  const password = secretValue(find(name), key) || generateKubeadminPassword();
  return manifest(secrets, { metadata: { name }, data: encodeData({ [key]: password }) });
}

async function certificateSecret(
  certificate: Certificate,
  controlPlane: ControlPlane,
  find: FindSecret,
): Promise<Secret> {
  const { commonName, groups, usages } = certificate;
  const lifetimeMs = certificateLifetimeMs(controlPlane.spec);
  const request: CertificateRequest = {
    commonName,
    groups,
    usages,
    hosts: [...new Set(certificate.hosts?.(controlPlane))],
    ...(lifetimeMs && { lifetimeMs }),
  };
  const requestHash = contentHash(request);

  const live = find(certificate.secret);
  const issuer = find(certificate.signer);
  const keep =
    issuer &&
    live?.metadata.annotations?.[annotations.certificateRequest] === requestHash &&
    Date.now() < keptUntil(live, issuer);
  const { cert, key } = keep
    ? heldPair(live)
    : await issueCertificate(activeSigner(find, certificate.signer), request);
  const chain = secretValue(issuer, signerFields.chain) ?? '';

  return manifest(secrets, {
    metadata: { name: certificate.secret, annotations: { [annotations.certificateRequest]: requestHash } },
    data: encodeData({
      'tls.crt': cert + chain,
      'tls.key': key,
      ...trustOf(certificate, controlPlane, find),
    }),
  });
}

function heldPair(secret: Secret): KeyPair {
  return {
    cert: secretValue(secret, 'tls.crt')?.replace(/(?<=-----END CERTIFICATE-----\n).*/s, '') ?? '',
    key: secretValue(secret, 'tls.key') ?? '',
  };
}

// Checking a certificate takes milliseconds, so it is done again only when its Secret or its signer's has changed.
const lastCheckOf = perObject<Secret, { issuer?: Secret; until: number }>(() => ({ until: -Infinity }));

function keptUntil(secret: Secret, issuer: Secret): number {
  const check = lastCheckOf(secret);
  if (check.issuer !== issuer)
    Object.assign(check, {
      issuer,
      until: currentUntil(heldPair(secret), secretValue(issuer, signerFields.cert) ?? ''),
    });
  return check.until;
}
