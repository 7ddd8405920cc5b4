import { hostedClusters } from '../../api/hosted-cluster.ts';
import { encryptionKeyName } from '../../api/names.ts';
import { nodePools } from '../../api/node-pool.ts';
import { isApiError, tolerating } from '../../kube/errors.ts';
import { configMaps, type KubeObject, namespaces, type Resource, secrets } from '../../kube/resources.ts';
import type { Management } from '../management-cluster.ts';
import type { ClusterObjects } from './cluster-objects.ts';
import { isLeftOver, refuseTakenNames } from './conflicts.ts';
import { blamingFlags, type FlagsByPath } from './refusal.ts';

interface Write {
  resource: Resource;
  object: KubeObject;
  isNew: boolean;
}

/** Throws unless every object could be written now. Returns what writes them. */
export async function prepareWrites(
  management: Management,
  objects: ClusterObjects,
  flags: FlagsByPath,
): Promise<() => Promise<void>> {
  const { client, signal } = management;
  const { namespace, cluster, pools } = objects;
  await refuseTakenNames(management, cluster);
  const reusing = async (resource: Resource, object: KubeObject): Promise<Write> => {
    return { resource, object, isNew: !(await isLeftOver(management, cluster, resource, object)) };
  };
  // The HostedCluster comes last. Until it exists, running the command again finishes the job.
  const writes = [
    // Data may be under a key that was left over.
    ...(await Promise.all(objects.secrets.map((each) => reusing(secrets, each)))).filter(
      ({ object, isNew }) => isNew || object.metadata.name !== encryptionKeyName(cluster.metadata.name),
    ),
    ...(await Promise.all(objects.configMaps.map((each) => reusing(configMaps, each)))),
    ...(await Promise.all(pools.map((each) => reusing(nodePools, each)))),
    { resource: hostedClusters, object: cluster, isNew: true },
  ];

  const namespaceExists = await exists(management, namespace);
  try {
    for (const write of writes) await rehearse(management, write, namespaceExists);
  } catch (error) {
    throw blamingFlags(error, flags);
  }
  return async () => {
    if (!namespaceExists) await tolerating(409, client.create(namespaces, namespace, { signal }));
    for (const write of writes) await carryOut(management, write, false);
  };
}

async function exists({ client, signal }: Management, namespace: KubeObject): Promise<boolean> {
  try {
    return (await client.get(namespaces, namespace.metadata, { signal })) !== undefined;
  } catch (error) {
    // Whoever may not read it could not make it either.
    if (isApiError(error, 403)) return true;
    throw error;
  }
}

async function rehearse(management: Management, write: Write, namespaceExists: boolean): Promise<void> {
  // A dry run needs a namespace. A clash of names in the borrowed one comes after validation, and means nothing.
  const borrowed = { ...write.object, metadata: { ...write.object.metadata, namespace: 'default' } };
  if (namespaceExists) await carryOut(management, write, true);
  else await tolerating(409, carryOut(management, { ...write, object: borrowed }, true));
}

function carryOut({ client, signal }: Management, write: Write, dryRun: boolean): Promise<KubeObject> {
  const { resource, object, isNew } = write;
  return isNew
    ? client.create(resource, object, { dryRun, signal })
    : client.apply(resource, object, { dryRun, signal });
}
