// What a gate needs besides being known. Without it a program exits, or waits for ever for an API that is not served.

const inBoth = {
  ClusterTrustBundle: ['certificates.k8s.io/v1beta1'],
  CoordinatedLeaderElection: ['coordination.k8s.io/v1beta1'],
  DRADeviceTaints: ['resource.k8s.io/v1alpha3'],
  StorageVersionAPI: ['internal.apiserver.k8s.io/v1alpha1'],
  StorageVersionMigrator: ['storagemigration.k8s.io/v1alpha1'],
};

/** By minor version and gate, the APIs that are off by default. */
export const neededAPIs: Partial<Record<string, Partial<Record<string, string[]>>>> = {
  '1.33': {
    ...inBoth,
    DynamicResourceAllocation: ['resource.k8s.io/v1beta1', 'resource.k8s.io/v1beta2'],
    MutatingAdmissionPolicy: ['admissionregistration.k8s.io/v1alpha1'],
    VolumeAttributesClass: ['storage.k8s.io/v1beta1'],
  },
  '1.34': {
    ...inBoth,
    MutatingAdmissionPolicy: ['admissionregistration.k8s.io/v1beta1'],
    PodCertificateRequest: ['certificates.k8s.io/v1alpha1'],
  },
};

const wholesale = 'stands for many gates, some of which a cluster cannot do without. Name each gate.';

/** By `name=value`, the settings that no cluster of ours can run with. */
export const unworkable: Partial<Record<string, string>> = {
  'AllAlpha=true': wholesale,
  'AllBeta=true': wholesale,
  'AllBeta=false': wholesale,
  'RotateKubeletServerCertificate=false': 'is how kubelets get their serving certificates. Remove it.',
};

/** By gate, another that is on by default and makes the API server exit without it. */
export const dependants: Partial<Record<string, string>> = {
  AuthorizeWithSelectors: 'AuthorizeNodeWithSelectors',
};
