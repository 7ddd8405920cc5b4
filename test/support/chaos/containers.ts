import { pods } from '../../../src/kube/resources.ts';
import type { Hosted } from '../hosted.ts';

export interface Container {
  pod: string;
  node: string;
  signal(name: 'SIGKILL' | 'SIGSTOP'): Promise<unknown>;
}

/** Those that run in a namespace of the cluster's management cluster, in an order that does not depend on pods' names. */
export async function runningContainers(
  cluster: Hosted,
  namespace: string,
  labelSelector?: string,
): Promise<Container[]> {
  const all = await (await cluster.management()).list(pods, { namespace, labelSelector });
  return all
    .flatMap(({ metadata, spec, status }) =>
      (status.containerStatuses ?? [])
        .filter(({ state }) => state.running)
        .map(({ name, containerID }) => ({
          order: `${name} ${spec.nodeName}`,
          pod: metadata.name,
          node: spec.nodeName,
          signal: (signal) => {
            const kill = ['tasks', 'kill', `--signal=${signal}`, containerID.replace('containerd://', '')];
            return cluster.sandbox.exec({ node: spec.nodeName }, ['ctr', '--namespace=k8s.io', ...kill]);
          },
        })),
    )
    .toSorted((a, b) => a.order.localeCompare(b.order));
}
