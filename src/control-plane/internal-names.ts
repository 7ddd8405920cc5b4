// The DNS names under which pods call a control plane's Services.

/** What any cluster's pods call its own API server. */
export const kubernetesServiceHosts = [
  'kubernetes',
  'kubernetes.default',
  'kubernetes.default.svc',
  'kubernetes.default.svc.cluster.local',
];

export function serviceHosts(service: string, namespace: string): string[] {
  return [service, `${service}.${namespace}.svc`];
}

/** What pods call the API server, in the management cluster and in the hosted one. */
export function internalAPINames(namespace: string): string[] {
  return [...serviceHosts('kube-apiserver', namespace), ...kubernetesServiceHosts, 'localhost'];
}
