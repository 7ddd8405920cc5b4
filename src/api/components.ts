// What a spec may say about each component. A test keeps this in step with what is rendered.

export const priorityClassNames = {
  controlPlane: 'hypershift-control-plane',
  apiCritical: 'hypershift-api-critical',
  etcd: 'hypershift-etcd',
  operator: 'hypershift-operator',
} as const;

export type Tier = Exclude<keyof typeof priorityClassNames, 'operator'>;

interface Traits {
  /** Decides its priority class, and how many replicas it has when highly available. */
  tier: Tier;
  /** Whose conventions its flags follow. */
  program: 'kubernetes' | 'etcd' | 'own' | 'haproxy' | 'other';
  /** Its containers besides the main one, which has the component's name. */
  sidecars?: string[];
  /** The cluster is usable without it, so it has no say in `Available`. */
  auxiliary?: true;
  /** It has one replica, whatever the availability policy. */
  single?: true;
}

export const componentTraits: ReadonlyMap<string, Traits> = new Map<string, Traits>([
  ['router', { tier: 'apiCritical', program: 'haproxy' }],
  ['etcd', { tier: 'etcd', program: 'etcd' }],
  [
    'kube-apiserver',
    {
      tier: 'apiCritical',
      program: 'kubernetes',
      sidecars: [
        'konnectivity-server',
        'proxy-server',
        'etcd-gate',
        'kms-plugin',
        'image-policy',
        'portieris',
        'usage-meter',
      ],
    },
  ],
  ['kube-controller-manager', { tier: 'controlPlane', program: 'kubernetes' }],
  ['kube-scheduler', { tier: 'controlPlane', program: 'kubernetes' }],
  [
    'openshift-apiserver',
    {
      tier: 'apiCritical',
      program: 'other',
      sidecars: ['konnectivity-proxy', 'kms-plugin'],
      auxiliary: true,
    },
  ],
  ['cloud-controller-manager', { tier: 'controlPlane', program: 'other', auxiliary: true }],
  ['ignition-server', { tier: 'controlPlane', program: 'own' }],
  ['oauth-openshift', { tier: 'apiCritical', program: 'own', auxiliary: true }],
  ['cluster-autoscaler', { tier: 'controlPlane', program: 'own', auxiliary: true, single: true }],
  ['cluster-api', { tier: 'controlPlane', program: 'other', auxiliary: true, single: true }],
  ['capi-provider', { tier: 'controlPlane', program: 'other', auxiliary: true, single: true }],
]);

export function tierOf(component: string): Tier {
  return componentTraits.get(component)?.tier ?? 'controlPlane';
}

export function hasSidecar(component: string, container: string): boolean {
  return componentTraits.get(component)?.sidecars?.includes(container) ?? false;
}

export function isAuxiliary(component: string): boolean {
  return componentTraits.get(component)?.auxiliary ?? false;
}
