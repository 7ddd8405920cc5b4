import { findCondition } from '../../api/conditions.ts';
import { haltOf, isDetached } from '../../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import { machines } from '../../api/machine.ts';
import { annotations, controlPlaneNamespace, labels, managedBy } from '../../api/names.ts';
import { tolerating } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { isFinished } from '../../kube/readiness.ts';
import { deployments, pods } from '../../kube/resources.ts';
import { waitFor } from '../waiter.ts';
import { clusterOn, type Job } from './job.ts';

/** Stops all of a cluster but its etcd, and returns once nothing can write to that or act on a machine. */
export async function leave(job: Job, cluster: HostedCluster, id: string): Promise<void> {
  const { from, to, flags } = job;
  const { name } = job.cluster;
  const namespace = controlPlaneNamespace(job.cluster);
  if (haltOf(cluster) !== 'Leaving') await beginLeaving(job, cluster, `${to.id}/${id}`);
  await waitFor(from, {
    goal: `${keyOf(job.cluster)} to stop`,
    timeout: flags.timeout,
    watch(watches) {
      const ours = { namespace, labelSelector: `${labels.managedBy}=${managedBy}` };
      const latest = watches.one(hostedControlPlanes, { name, namespace });
      const [allPods, allDeployments, allMachines] = [
        watches.all(pods, ours),
        watches.all(deployments, ours),
        watches.all(machines, ours),
      ];
      return () => {
        const controlPlane = latest();
        const isSeen = !controlPlane || findCondition(controlPlane, 'Available')?.reason === 'Leaving';
        const left = [
          ...allDeployments().filter(
            ({ metadata, spec, status }) =>
              spec?.replicas || status?.replicas || status?.observedGeneration !== metadata.generation,
          ),
          ...allPods().filter(
            (pod) => pod.metadata.labels?.[labels.component] !== 'etcd' && !isFinished(pod),
          ),
          ...allMachines().filter((machine) => !isDetached(machine)),
        ];
        const done = isSeen && left.length === 0;
        const kinds = [...new Set(left.map(({ kind }) => `${kind}s`))].join(', ');
        return [
          {
            name: 'source',
            done,
            message: done ? 'stopped' : `waiting for ${kinds ? `its ${kinds}` : 'the operator'}`,
          },
        ];
      };
    },
  });
}

/** Of two commands that begin at once, only one gets past this. */
async function beginLeaving(job: Job, cluster: HostedCluster, move: string): Promise<void> {
  const { client, signal } = job.from;
  const changes = { [annotations.halt]: 'Leaving', [annotations.move]: move };
  for (
    let live: HostedCluster | undefined = cluster;
    live && haltOf(live) === haltOf(cluster);
    live = await clusterOn(job.from, job)
  ) {
    const patch = { metadata: { resourceVersion: live.metadata.resourceVersion, annotations: changes } };
    if (await tolerating(409, client.patch(hostedClusters, job.cluster, patch, { signal }))) return;
  }
  throw new Error('another command has halted or deleted the cluster');
}
