import type { Client } from '../kube/client.ts';
import { pods } from '../kube/resources.ts';

/** The image that the operator's own pod runs. */
export async function imageOfOwnPod(
  client: Client,
  { namespace, name }: { namespace: string; name: string | undefined },
  signal: AbortSignal,
): Promise<string> {
  const pod = name ? await client.get(pods, { namespace, name }, { signal }) : undefined;
  // An injected sidecar may come first.
  const containers = pod?.spec?.containers ?? [];
  const image = (containers.find((each) => each.name === 'operator') ?? containers[0])?.image;
  if (image) return image;
  const cause = name ? `there is no pod ${namespace}/${name}` : 'POD_NAME is not set';
  throw new Error(`cannot tell which image the operator runs: ${cause}. Give --control-plane-operator-image`);
}
