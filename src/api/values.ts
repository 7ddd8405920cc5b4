// Defaults and choices that the CLI's help shows. They are apart from the schemas, which take time to load.

export const defaultClusterNetwork = '10.132.0.0/14';
export const defaultServiceNetwork = '172.31.0.0/16';
export const defaultEtcdSize = '8Gi';

export const architectures = ['amd64', 'arm64', 'ppc64le', 's390x'] as const;
export const availabilityPolicies = ['HighlyAvailable', 'SingleReplica'] as const;
export const networkTypes = ['Builtin', 'OpenShiftSDN', 'Calico', 'OVNKubernetes', 'Other'] as const;
export const upgradeTypes = ['Replace', 'InPlace'] as const;
export const endpointAccessTypes = ['Public', 'PublicAndPrivate', 'Private'] as const;
