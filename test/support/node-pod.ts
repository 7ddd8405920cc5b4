import type { PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { manifest, pods, type KubeObject } from '../../src/kube/resources.ts';
import type { Hosted } from './hosted.ts';

/** A pod that runs a Node script, for what busybox cannot do, such as TLS. Our own image is on every node already. */
export async function nodePod(
  cluster: Hosted,
  name: string,
  script: string,
  pod: Partial<PodSpec> = {},
): Promise<KubeObject> {
  const image = (await cluster.object())?.status?.state?.image;
  return manifest(pods, {
    metadata: { name, labels: { app: name } },
    spec: {
      terminationGracePeriodSeconds: 0,
      containers: [{ name, image, command: ['node', '-e', script] }],
      ...pod,
    },
  });
}
