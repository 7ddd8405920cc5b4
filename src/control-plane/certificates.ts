// Every certificate that is issued from a cluster's keys.
import { apiServiceAddress } from '../api/addresses.ts';
import { activeImagePolicy } from '../api/image-policy.ts';
import { hasSuppliedCertificates } from '../api/pki-settings.ts';
import { customNameOf } from '../api/publishing.ts';
import { autoscalerUser } from '../guest/autoscaler-access.ts';
import { cloudControllerUser } from '../guest/cloud-controller-access.ts';
import { clusterApiUser } from '../guest/cluster-api-access.ts';
import { kubeletClientUser } from '../guest/node-access.ts';
import { openShiftAPIName } from '../guest/openshift-api.ts';
import { certificatesToPem, readCertificates } from '../pki/pem.ts';
import type { Certificate } from './certificate.ts';
import type { ControlPlane } from './control-plane.ts';
import { imagePolicyRoute, tokenReviewRoute } from './direct-routes.ts';
import { clientCA } from './identity-roles.ts';
import { internalAPINames, serviceHosts } from './internal-names.ts';
import { keyNamesOf, type SignerName, signers } from './keys.ts';
import { runsOAuth } from './login-modes.ts';

const apiClients = [signers.admin, signers.controlPlane, signers.cluster];

function apiClient(secret: string, signer: SignerName, commonName: string, groups?: string[]): Certificate {
  return { secret, signer, trusts: [signers.root], commonName, groups, usages: ['client'] };
}

function healthServer(secret: string, commonName: string): Certificate {
  return {
    secret,
    signer: signers.root,
    trusts: apiClients,
    commonName,
    usages: ['server'],
    hosts: ({ namespace }) => serviceHosts(commonName, namespace),
  };
}

const forLogin = { isNeeded: ({ spec, state }: ControlPlane): boolean => runsOAuth(spec, state) };
const forCloudController = { isNeeded: ({ spec }: ControlPlane): boolean => spec.cloudController === true };
const forClusterApi = { isNeeded: ({ spec }: ControlPlane): boolean => spec.clusterAPI === true };
const forOpenShiftAPI = { isNeeded: ({ spec }: ControlPlane): boolean => spec.openShiftAPI === true };
const forImagePolicy = {
  isNeeded: ({ spec }: ControlPlane): boolean => activeImagePolicy(spec) !== undefined,
};

export const certificates = {
  etcdServer: {
    secret: 'etcd-server-tls',
    signer: signers.etcd,
    trusts: [signers.etcd],
    commonName: 'etcd-server',
    // etcd's HTTP gateway calls its own gRPC port with this certificate.
    usages: ['server', 'client'],
    hosts: ({ namespace }) => [
      ...serviceHosts('etcd-client', namespace),
      `*.etcd-discovery.${namespace}.svc`,
      'localhost',
    ],
  },
  etcdPeer: {
    secret: 'etcd-peer-tls',
    signer: signers.etcdPeer,
    trusts: [signers.etcdPeer],
    commonName: 'etcd-peer',
    usages: ['server', 'client'],
    hosts: ({ namespace }) => [
      `*.etcd-discovery.${namespace}.svc`,
      `*.etcd-discovery.${namespace}.svc.cluster.local`,
    ],
  },
  etcdClient: {
    secret: 'etcd-client-tls',
    signer: signers.etcd,
    trusts: [signers.etcd],
    commonName: 'kube-apiserver',
    usages: ['client'],
  },
  apiServer: {
    secret: 'kas-server-crt',
    signer: signers.root,
    trusts: apiClients,
    alsoTrusts: ({ inputs }) =>
      certificatesToPem(readCertificates(inputs[clientCA.role]?.values[clientCA.bundle] ?? '') ?? []),
    commonName: 'kube-apiserver',
    usages: ['server'],
    hosts: ({ namespace, endpoints, network, spec }) => [
      endpoints.APIServer.host,
      ...internalAPINames(namespace),
      apiServiceAddress(network.serviceCIDR),
      network.advertised.host,
      ...(spec.adoption?.apiServerNames ?? []),
      endpoints.forNodes.host,
      ...[customNameOf(spec) ?? []].flat(),
    ],
  },
  kubeletClient: {
    secret: 'kas-kubelet-client-crt',
    signer: signers.kubeletClient,
    trusts: [signers.cluster],
    commonName: kubeletClientUser,
    usages: ['client'],
  },
  aggregator: {
    secret: 'kas-aggregator-crt',
    signer: signers.aggregator,
    trusts: [signers.aggregator],
    commonName: 'system:kube-aggregator',
    usages: ['client'],
  },
  admin: apiClient('system-admin-client', signers.admin, 'system:admin', ['system:masters']),
  // It writes the hosted cluster's RBAC, so no role could limit it, and none can be deleted to lock it out.
  operator: apiClient('operator-client', signers.controlPlane, 'system:hypershift-operator', [
    'system:masters',
  ]),
  controllerManager: apiClient(
    'kube-controller-manager',
    signers.controlPlane,
    'system:kube-controller-manager',
  ),
  scheduler: apiClient('kube-scheduler-client', signers.controlPlane, 'system:kube-scheduler'),
  autoscaler: apiClient('cluster-autoscaler-client', signers.controlPlane, autoscalerUser),
  /** Kubernetes lets its group read metrics and health, and nothing else. Nobody is made to supply one for that. */
  metrics: {
    ...apiClient('metrics-client', signers.controlPlane, 'system:hypershift-metrics', ['system:monitoring']),
    isNeeded: ({ spec }: ControlPlane): boolean => !hasSuppliedCertificates(spec),
  },
  controllerManagerServer: healthServer('kcm-server', 'kube-controller-manager'),
  schedulerServer: healthServer('scheduler-server', 'kube-scheduler'),
  cloudController: {
    ...apiClient('cloud-controller-manager-client', signers.controlPlane, cloudControllerUser),
    ...forCloudController,
  },
  cloudControllerServer: { ...healthServer('ccm-server', 'cloud-controller-manager'), ...forCloudController },
  clusterApi: { ...apiClient('cluster-api-client', signers.controlPlane, clusterApiUser), ...forClusterApi },
  clusterApiWebhooks: { ...healthServer('capi-webhooks-tls', 'capi-webhooks'), ...forClusterApi },
  tunnelServer: {
    secret: 'konnectivity-server',
    signer: signers.tunnel,
    trusts: [signers.tunnel],
    commonName: 'konnectivity-server',
    usages: ['server'],
    hosts: ({ endpoints }) => ['konnectivity-server', endpoints.Konnectivity.host],
  },
  tunnelAgent: {
    secret: 'konnectivity-agent',
    signer: signers.tunnel,
    trusts: [signers.tunnel],
    commonName: 'konnectivity-agent',
    usages: ['client'],
  },
  tunnelClient: {
    ...forOpenShiftAPI,
    secret: 'konnectivity-client',
    signer: signers.tunnel,
    trusts: [signers.tunnel],
    commonName: 'konnectivity-client',
    usages: ['client'],
  },
  openShiftAPIServer: {
    ...forOpenShiftAPI,
    secret: 'openshift-apiserver-cert',
    signer: signers.root,
    trusts: [signers.aggregator],
    commonName: 'openshift-apiserver',
    usages: ['server'],
    hosts: () => [openShiftAPIName],
  },
  // It writes OpenShift's roles at each start, and nobody may grant more than they hold.
  openShiftAPIClient: {
    ...apiClient('openshift-apiserver-client', signers.controlPlane, 'system:openshift-apiserver', [
      'system:masters',
    ]),
    ...forOpenShiftAPI,
  },
  ignitionServer: {
    secret: 'ignition-server-serving-cert',
    signer: signers.ignition,
    trusts: [],
    commonName: 'ignition-server',
    usages: ['server'],
    hosts: ({ endpoints }) => [endpoints.Ignition.host],
  },
  oauthServer: {
    ...forLogin,
    secret: 'oauth-server-crt',
    signer: signers.root,
    trusts: [signers.controlPlane],
    commonName: 'oauth-openshift',
    usages: ['server'],
    hosts: ({ endpoints }) => [...[endpoints.OAuthServer?.host ?? []].flat(), tokenReviewRoute.asked.host],
  },
  /** What the API server shows to the OAuth server. */
  tokenReviewer: {
    ...apiClient('kas-token-review-client', signers.controlPlane, 'system:hypershift-token-reviewer'),
    ...forLogin,
  },
  oauthClient: {
    ...apiClient('oauth-openshift-client', signers.controlPlane, 'system:hypershift-oauth'),
    ...forLogin,
  },
  imagePolicyServer: {
    ...forImagePolicy,
    secret: 'portieris-certs',
    signer: signers.root,
    trusts: [signers.root],
    commonName: 'image-policy',
    usages: ['server'],
    hosts: () => [imagePolicyRoute.asked.host, imagePolicyRoute.dialled.host],
  },
  imagePolicyClient: {
    ...apiClient('image-policy-client', signers.controlPlane, 'system:hypershift-image-policy'),
    ...forImagePolicy,
  },
} satisfies Record<string, Certificate>;

export function certificatesOf(controlPlane: ControlPlane): Certificate[] {
  const keys = keyNamesOf(controlPlane.spec);
  return Object.values<Certificate>(certificates).filter(
    ({ signer, isNeeded }) => keys.includes(signer) && (isNeeded?.(controlPlane) ?? true),
  );
}
