import type * as apps from 'kubernetes-types/apps/v1.d.ts';
import type * as certificates from 'kubernetes-types/certificates/v1.d.ts';
import type * as coordination from 'kubernetes-types/coordination/v1.d.ts';
import type * as core from 'kubernetes-types/core/v1.d.ts';
import type * as discovery from 'kubernetes-types/discovery/v1.d.ts';
import type { ObjectMeta } from 'kubernetes-types/meta/v1.d.ts';
import type * as networking from 'kubernetes-types/networking/v1.d.ts';
import type * as policy from 'kubernetes-types/policy/v1.d.ts';
import type * as rbac from 'kubernetes-types/rbac/v1.d.ts';
import type * as storage from 'kubernetes-types/storage/v1.d.ts';

export type Metadata = ObjectMeta & { name: string };

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
}

/** A published Kubernetes type, with the fields that every stored object has made required. */
export type Stored<T> = Omit<T, keyof KubeObject> & KubeObject;

export interface ObjectRef {
  name: string;
  namespace?: string | undefined;
}

/** Where a kind is served. Calls that take a resource infer their object type from it. */
export interface Resource<T extends KubeObject = KubeObject> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Never set: it only carries the type. */
  readonly type?: T;
}

export function resource<T extends KubeObject>(
  apiVersion: string,
  kind: string,
  plural: string,
  scope: 'Namespaced' | 'Cluster' = 'Namespaced',
): Resource<T> {
  return { apiVersion, kind, plural, namespaced: scope === 'Namespaced' };
}

/** Builds an object of a kind: `manifest(secrets, { metadata, data })`. */
export function manifest<T extends KubeObject>(of: Resource<T>, body: Omit<T, 'apiVersion' | 'kind'>): T {
  return { apiVersion: of.apiVersion, kind: of.kind, ...body } as T;
}

export function isKind<T extends KubeObject>(of: Resource<T>, object: KubeObject): object is T {
  return object.kind === of.kind && object.apiVersion === of.apiVersion;
}

export type ConfigMap = Stored<core.ConfigMap>;
export type Namespace = Stored<core.Namespace>;
export type Node = Stored<core.Node>;
export type PersistentVolumeClaim = Stored<core.PersistentVolumeClaim>;
export type Pod = Stored<core.Pod>;
export type Secret = Stored<core.Secret>;
export type Service = Stored<core.Service>;
export type DaemonSet = Stored<apps.DaemonSet>;
export type Deployment = Stored<apps.Deployment>;
export type StatefulSet = Stored<apps.StatefulSet>;
export type CertificateSigningRequest = Stored<certificates.CertificateSigningRequest>;
export type Lease = Stored<coordination.Lease>;

export const configMaps = resource<ConfigMap>('v1', 'ConfigMap', 'configmaps');
export const events = resource<Stored<core.Event>>('v1', 'Event', 'events');
export const namespaces = resource<Namespace>('v1', 'Namespace', 'namespaces', 'Cluster');
export const nodes = resource<Node>('v1', 'Node', 'nodes', 'Cluster');
export const persistentVolumes = resource<Stored<core.PersistentVolume>>(
  'v1',
  'PersistentVolume',
  'persistentvolumes',
  'Cluster',
);
export const persistentVolumeClaims = resource<PersistentVolumeClaim>(
  'v1',
  'PersistentVolumeClaim',
  'persistentvolumeclaims',
);
export const pods = resource<Pod>('v1', 'Pod', 'pods');
export const secrets = resource<Secret>('v1', 'Secret', 'secrets');
export const services = resource<Service>('v1', 'Service', 'services');
export const serviceAccounts = resource<Stored<core.ServiceAccount>>(
  'v1',
  'ServiceAccount',
  'serviceaccounts',
);

export const daemonSets = resource<DaemonSet>('apps/v1', 'DaemonSet', 'daemonsets');
export const deployments = resource<Deployment>('apps/v1', 'Deployment', 'deployments');
export const statefulSets = resource<StatefulSet>('apps/v1', 'StatefulSet', 'statefulsets');

export type NetworkPolicy = Stored<networking.NetworkPolicy>;
export const networkPolicies = resource<NetworkPolicy>(
  'networking.k8s.io/v1',
  'NetworkPolicy',
  'networkpolicies',
);
export const podDisruptionBudgets = resource<Stored<policy.PodDisruptionBudget>>(
  'policy/v1',
  'PodDisruptionBudget',
  'poddisruptionbudgets',
);

const rbacV1 = 'rbac.authorization.k8s.io/v1';
export const clusterRoles = resource<Stored<rbac.ClusterRole>>(
  rbacV1,
  'ClusterRole',
  'clusterroles',
  'Cluster',
);
export const clusterRoleBindings = resource<Stored<rbac.ClusterRoleBinding>>(
  rbacV1,
  'ClusterRoleBinding',
  'clusterrolebindings',
  'Cluster',
);
export const roles = resource<Stored<rbac.Role>>(rbacV1, 'Role', 'roles');
export const roleBindings = resource<Stored<rbac.RoleBinding>>(rbacV1, 'RoleBinding', 'rolebindings');

export const certificateSigningRequests = resource<CertificateSigningRequest>(
  'certificates.k8s.io/v1',
  'CertificateSigningRequest',
  'certificatesigningrequests',
  'Cluster',
);
export const leases = resource<Lease>('coordination.k8s.io/v1', 'Lease', 'leases');
export const storageClasses = resource<Stored<storage.StorageClass>>(
  'storage.k8s.io/v1',
  'StorageClass',
  'storageclasses',
  'Cluster',
);
export const endpoints = resource<Stored<core.Endpoints>>('v1', 'Endpoints', 'endpoints');
export const endpointSlices = resource<Stored<discovery.EndpointSlice>>(
  'discovery.k8s.io/v1',
  'EndpointSlice',
  'endpointslices',
);

export interface Crd extends KubeObject {
  status?: { conditions?: { type: string; status: string; message?: string }[] | null };
}
export const crds = resource<Crd>(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
  'Cluster',
);
