import { manifest, persistentVolumes } from '../../src/kube/resources.ts';
import { Hosted } from './hosted.ts';
import { Pool } from './pool.ts';

const volumes = ['one', 'two', 'three', 'four', 'five'].map((name) =>
  manifest(persistentVolumes, {
    metadata: { name },
    spec: {
      accessModes: ['ReadWriteOnce'],
      capacity: { storage: '8Gi' },
      local: { path: `/var/lib/volumes/${name}` },
      nodeAffinity: {
        required: {
          nodeSelectorTerms: [{ matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'Exists' }] }],
        },
      },
    },
  }),
);

/**
 * Makes a hosted cluster with one node a management cluster, and returns the node's address. Unlike a second sandbox,
 * it is within reach of the first one's machines.
 */
export async function makeManagementCluster(cluster: Hosted): Promise<string> {
  const folders = volumes.map(({ spec }) => spec.local.path).join(' ');
  await new Pool(cluster, cluster.name).sh(`mkdir -p ${folders}`);
  await cluster.start(...volumes);
  const install = [
    'install',
    '--wait-until-available',
    '--timeout=2m',
    '--replicas=1',
    `--hypershift-image=${await cluster.sandbox.ownImage()}`,
  ];
  await cluster.sandbox.hypershift(install, { kubeconfig: cluster.kubeconfig });
  return cluster.kubectl(['get', 'nodes', '-o=jsonpath={..addresses[?(@.type=="InternalIP")].address}']);
}
