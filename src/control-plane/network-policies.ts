// Who may connect to a control plane's pods, and where they may connect. Whatever is not here is denied.
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import type {
  NetworkPolicyPeer,
  NetworkPolicyPort,
  NetworkPolicySpec,
} from 'kubernetes-types/networking/v1.d.ts';
import { familyOf } from '../api/addresses.ts';
import { labels, sharedRouterNamespace } from '../api/names.ts';
import { exposureOf, type ServiceName, servicesOf } from '../api/publishing.ts';
import { metadataRanges } from '../kube/dialler.ts';
import { manifest, networkPolicies, type NetworkPolicy } from '../kube/resources.ts';
import { routerPorts } from '../router/haproxy-config.ts';
import { podsOf, type Rendering } from './component.ts';
import type { ControlPlane } from './control-plane.ts';
import { etcdHttpPort, etcdPorts } from './etcd-members.ts';
import type { Management } from './management.ts';
import { ignitionPodPort, publishedServices, routedBy } from './publishing.ts';

export function tcp(...ports: number[]): NetworkPolicyPort[] {
  return [...new Set(ports)].map((port) => ({ protocol: 'TCP', port }));
}

export function namespaceNamed(name: string): NetworkPolicyPeer {
  return { namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } };
}

export function policy(
  name: string,
  podSelector: LabelSelector,
  rules: Pick<NetworkPolicySpec, 'ingress' | 'egress'>,
): NetworkPolicy {
  const policyTypes = [...(rules.ingress ? ['Ingress'] : []), ...(rules.egress ? ['Egress'] : [])];
  return manifest(networkPolicies, { metadata: { name }, spec: { podSelector, policyTypes, ...rules } });
}

const sameNamespace = { podSelector: {} };
/** Upstream's label for the namespaces that collect metrics. */
export const monitoring = {
  namespaceSelector: { matchLabels: { 'network.openshift.io/policy-group': 'monitoring' } },
};
// To any address, since a cache may answer on the node. DNS pods without privilege listen on one of the others.
const dns = [53, 1053, 5353, 8053].flatMap((port) => ['UDP', 'TCP'].map((protocol) => ({ protocol, port })));

// By port alone. In Cilium no block matches an API server that runs on a node, and a cloud may move its API
// servers while a cluster is paused.
function managementAPI({ apiServers }: Management): Pick<NetworkPolicySpec, 'egress'> {
  return { egress: [{ ports: tcp(443, ...apiServers.map(({ port }) => port)) }] };
}

/** A host name in a spec may lead to any address, and a Service's to any port. */
function allButManagementAPI(
  { apiServers }: Management,
  refused: string[],
): Pick<NetworkPolicySpec, 'egress'> {
  const only = (host: string): string => `${host}/${familyOf(host) === 'IPv4' ? 32 : 128}`;
  const elsewhere = ['0.0.0.0/0', '::/0'].map((cidr) => {
    const except = [...apiServers.map(({ host }) => only(host)), ...refused].filter(
      (range) => familyOf(range) === familyOf(cidr),
    );
    return { ipBlock: { cidr, except } };
  });
  // In some networks no block matches a pod.
  const pods = {
    namespaceSelector: { matchExpressions: [{ key: labels.controlPlane, operator: 'DoesNotExist' }] },
  };
  // An etcd may run on the same hosts.
  const otherPorts = apiServers.map(({ host, port }) => ({
    to: [{ ipBlock: { cidr: only(host) } }],
    ports: [
      { protocol: 'TCP', port: 1, endPort: port - 1 },
      { protocol: 'TCP', port: port + 1, endPort: 65_535 },
    ],
  }));
  return { egress: [{ to: [...elsewhere, pods] }, ...otherPorts] };
}

/** What one component may reach beyond its namespace. */
export function egressPolicies(
  name: string,
  rendering: Rendering,
  { management }: ControlPlane,
): NetworkPolicy[] {
  const refused = rendering.dialsOut === 'WithoutDialler' ? metadataRanges : [];
  return [
    ...(rendering.serviceAccount
      ? [policy(`${name}-to-management`, podsOf(name), managementAPI(management))]
      : []),
    ...(rendering.dialsOut
      ? [policy(`${name}-to-outside`, podsOf(name), allButManagementAPI(management, refused))]
      : []),
  ];
}

function published({ spec, state, network }: ControlPlane, service: ServiceName): NetworkPolicy[] {
  const { name, component, port } = publishedServices[service];
  // A policy sees the pod's port, whichever the client dialled.
  const podPorts = {
    APIServer: network.podPort,
    Ignition: ignitionPodPort,
    Konnectivity: port,
    OAuthServer: port,
  };
  const exposure = exposureOf(spec, service);
  const router = routedBy(spec, state.router).includes(service) ? state.router : undefined;
  if (router === 'Own' || (!router && (!exposure || exposure === 'Route'))) return [];
  // Behind a node port or a load balancer, a client may seem to be any node.
  const from = router === 'Shared' ? [namespaceNamed(sharedRouterNamespace)] : undefined;
  return [
    policy(`published-${name}`, podsOf(component), { ingress: [{ from, ports: tcp(podPorts[service]) }] }),
  ];
}

function etcdAccess({ spec }: ControlPlane, operator: NetworkPolicyPeer): NetworkPolicy {
  const members = { podSelector: podsOf('etcd') };
  const apiServers = ['kube-apiserver', ...(spec.openShiftAPI ? ['openshift-apiserver'] : [])].map(
    (name) => ({
      podSelector: podsOf(name),
    }),
  );
  return policy('etcd', podsOf('etcd'), {
    ingress: [
      { from: [...apiServers, members, operator], ports: tcp(etcdPorts.client, etcdHttpPort) },
      { from: [members], ports: tcp(etcdPorts.peer) },
      { from: [monitoring, operator], ports: tcp(etcdPorts.metrics) },
    ],
  });
}

export function isolationPolicies(controlPlane: ControlPlane): NetworkPolicy[] {
  const { spec, state, management } = controlPlane;
  const operator = namespaceNamed(management.operatorNamespace);
  const allButEtcd = { matchExpressions: [{ key: labels.component, operator: 'NotIn', values: ['etcd'] }] };
  // `spec.labels` could put the label on pods of ours.
  const usersPodsThatAsk = {
    matchExpressions: [
      { key: labels.needsManagementAPI, operator: 'Exists' },
      { key: labels.component, operator: 'DoesNotExist' },
    ],
  };
  const routerIngress = [{ ports: tcp(routerPorts.public, routerPorts.private) }];
  return [
    policy('same-namespace', allButEtcd, { ingress: [{ from: [sameNamespace, operator, monitoring] }] }),
    policy('need-management-kas-access', usersPodsThatAsk, managementAPI(management)),
    ...(spec.etcd.managementType === 'Managed' ? [etcdAccess(controlPlane, operator)] : []),
    ...(state.router === 'Own'
      ? [policy('published-router', podsOf('router'), { ingress: routerIngress })]
      : []),
    ...servicesOf(spec).flatMap((service) => published(controlPlane, service)),
    policy('baseline', {}, { ingress: [], egress: [{ to: [sameNamespace] }, { ports: dns }] }),
  ];
}
