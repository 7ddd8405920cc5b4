import { isPaused } from '../../api/halt.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { labels } from '../../api/names.ts';
import { dnsSubdomainProblem } from '../../api/syntax.ts';
import { newAescbcKey } from '../../control-plane/encryption/keys.ts';
import { clusterOwner, ownedBy } from '../../control-plane/ownership.ts';
import { secrets } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import type { UserNamespace } from '../user-objects.ts';

/** Answers `generateActiveKey`. Once data is under a key, a Secret that has gone is reported like any other. */
export async function ensureFirstKey(
  { client, signal }: Context,
  cluster: HostedCluster,
  objects: UserNamespace,
): Promise<void> {
  const { metadata, spec, status } = cluster;
  const { activeKey, generateActiveKey } = spec.secretEncryption?.aescbc ?? {};
  if (!activeKey || !generateActiveKey || status?.state?.encryption || isPaused(cluster)) return;
  const ref = { namespace: metadata.namespace, name: activeKey.name };
  if (objects.secrets.get(ref) || dnsSubdomainProblem(ref.name)) return;
  const secret = ownedBy(
    clusterOwner(cluster),
    newAescbcKey({ ...ref, labels: { [labels.deleteWithCluster]: 'true' } }),
  );
  objects.secrets.observe(await client.create(secrets, secret, { signal }));
}
