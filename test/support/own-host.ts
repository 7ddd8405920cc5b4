import { machines } from '../../src/api/machine.ts';
import { labels } from '../../src/api/names.ts';
import { manifest, secrets, type KubeObject } from '../../src/kube/resources.ts';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';

/** A Machine of no HostedCluster's, which stands for a host that a user boots, with its user data. */
export function ownHost(name: string, userData: string): KubeObject[] {
  const spec = {
    clusterName: 'none',
    nodePoolName: 'none',
    revision: '1',
    version: '1.34.3',
    arch: hostArchitecture,
    userDataSecret: { name },
    platform: { type: 'Local' },
  };
  return [
    manifest(secrets, { metadata: { name }, stringData: { value: userData } }),
    manifest(machines, { metadata: { name, labels: { [labels.platform]: 'Local' } }, spec }),
  ];
}
