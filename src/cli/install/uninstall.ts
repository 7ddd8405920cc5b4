import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import { deploymentDefinition, hypershiftDeployments } from '../../api/hypershift-deployment.ts';
import { shardOf, shardSelector } from '../../api/shard.ts';
import { externalDNSSelector } from '../../install/external-dns.ts';
import { anyOperatorSelector } from '../../install/operator.ts';
import { tolerating } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { clusterFlags } from '../flags.ts';
import { findOperator, type Management, withManagement } from '../management-cluster.ts';
import { print } from '../terminal.ts';
import { monitoringResources, operatorResources, ownCrds, resourceOf, waitUntilGone } from './installed.ts';
import type { UninstallFlags } from './options.ts';
import { unusedClusterApiCrds } from './shared-crds.ts';

export async function uninstall(flags: UninstallFlags): Promise<void> {
  await withManagement({ ...flags, requestMs: flags.timeout.ms }, async (management) => {
    if (flags.shard) return uninstallShard(management, flags.shard);
    const own = await ownCrds(management, 'uninstall');
    if (own.some(({ metadata }) => metadata.name === deploymentDefinition))
      await refuseWhileDeployed(management);
    await refuseWhileInUse(management);
    const actual = (await findOperator(management))?.metadata.namespace;
    if (flags.namespace && actual && actual !== flags.namespace) {
      throw new Error(
        `--namespace: the operator is in ${actual}, not in ${flags.namespace}. Nothing was changed.`,
      );
    }
    const objects = await installedObjects(management, [externalDNSSelector, anyOperatorSelector]);
    const definitions = [...own, ...(await unusedClusterApiCrds(management))];

    // The CRDs go first, while the operator is still there to lift its finalizer from a stray NodePool.
    await deleteAll(management, definitions);
    await waitUntilGone(management, definitions, flags.timeout);
    await deleteAll(management, objects);
    print(
      definitions.length + objects.length > 0 ? 'HyperShift is uninstalled.' : 'HyperShift is not installed.',
    );
  });
}

async function uninstallShard(management: Management, shard: string): Promise<void> {
  const { client, signal } = management;
  const clusters = (await tolerating(404, client.list(hostedClusters, { signal }))) ?? [];
  refuseWhileHosting(clusters.filter((each) => shardOf(each) === shard));
  const objects = await installedObjects(management, [`${anyOperatorSelector},${shardSelector(shard)}`]);
  await deleteAll(management, objects);
  print(`The shard ${shard} is ${objects.length > 0 ? 'uninstalled' : 'not installed'}.`);
}

async function installedObjects(management: Management, selectors: string[]): Promise<KubeObject[]> {
  const { client, signal } = management;
  const resources = [...(await monitoringResources(management)), ...operatorResources];
  const lists = selectors.flatMap((labelSelector) =>
    resources.map((of) => client.list(of, { labelSelector, signal })),
  );
  return (await Promise.all(lists)).flat();
}

/** One may stand for cloud resources, or for a cluster elsewhere, which would go with its CRD. */
async function refuseWhileDeployed({ client, signal }: Management): Promise<void> {
  const [first] = (await tolerating(404, client.list(hypershiftDeployments, { signal }))) ?? [];
  if (!first) return;
  const { namespace, name } = first.metadata;
  throw new Error(
    `cannot uninstall while the HypershiftDeployment ${namespace}/${name} exists. Nothing was changed.\n` +
      `Delete each first, as in: kubectl delete hd --namespace ${namespace} ${name}`,
  );
}

function refuseWhileHosting(clusters: HostedCluster[]): void {
  const [first] = clusters;
  if (!first) return;
  const names = clusters.map(({ metadata }) => keyOf(metadata));
  const more = names.length > 5 ? ` and ${names.length - 5} more` : '';
  throw new Error(
    `cannot uninstall while hosted clusters exist: ${names.slice(0, 5).join(', ')}${more}. Nothing was changed.\n` +
      `Destroy each first, as in: hypershift destroy cluster ${clusterFlags(first.metadata)}`,
  );
}

async function refuseWhileInUse({ client, signal }: Management): Promise<void> {
  refuseWhileHosting((await tolerating(404, client.list(hostedClusters, { signal }))) ?? []);
  const [orphan] = (await tolerating(404, client.list(hostedControlPlanes, { signal }))) ?? [];
  if (orphan) {
    throw new Error(
      `cannot uninstall while the HostedControlPlane ${keyOf(orphan.metadata)} exists. Nothing was changed.\n` +
        `If its data is not needed: kubectl delete namespace ${orphan.metadata.namespace}`,
    );
  }
}

async function deleteAll({ client, signal }: Management, objects: KubeObject[]): Promise<void> {
  for (const object of objects.filter(({ metadata }) => !metadata.deletionTimestamp)) {
    await client.delete(resourceOf(object), object.metadata, { uid: object.metadata.uid, signal });
  }
}
