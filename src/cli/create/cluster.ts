import { hostedClusters } from '../../api/hosted-cluster.ts';
import { encryptionKeyName } from '../../api/names.ts';
import { nodePools } from '../../api/node-pool.ts';
import { unappliedClusterSettings, unappliedPoolSettings } from '../../api/unapplied-settings.ts';
import { keyOf } from '../../kube/controller.ts';
import { isApiError } from '../../kube/errors.ts';
import { configMaps, type KubeObject, namespaces, type Resource, secrets } from '../../kube/resources.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import { clusterFlags } from '../flags.ts';
import { hasSharedRouter } from '../install/shared-router.ts';
import { type Management, requireInstalled, tolerating, withManagement } from '../management-cluster.ts';
import { print, warn } from '../terminal.ts';
import { readClusterFiles } from './cluster-files.ts';
import { type ClusterObjects, clusterObjects } from './cluster-objects.ts';
import { clusterFlagsByPath } from './cluster-spec.ts';
import type { ClusterFlags } from './options.ts';
import { isLeftOver, refuseTakenNames } from './conflicts.ts';
import { checkLocalArchitecture } from './local-architecture.ts';
import { managementNodeAddress } from './node-address.ts';
import { poolFlags } from './pool-object.ts';
import { blamingFlags, suggestingFlag } from './refusal.ts';
import { renderCluster } from './render.ts';
import { usesNodePorts } from './services.ts';
import { waitUntilReady } from './wait.ts';
import { warnOfMissingOperator, warnOfNoMachineNetwork, warnOfUnapplied } from './warnings.ts';

export async function createCluster(platform: string, flags: ClusterFlags): Promise<void> {
  if (flags.renderSensitive && !flags.render) throw new Error('--render-sensitive needs --render');
  const files = await readClusterFiles(flags);
  const objectsFor = (address: string): ClusterObjects => clusterObjects({ platform, flags, files, address });
  const given = flags.externalApiServerAddress;

  // With a stand-in for the address, bad flags are refused without a word to any server.
  const draft = objectsFor(given ?? 'address.invalid');
  if (draft.pool) checkLocalArchitecture(draft.pool, flags);
  warnOfNoMachineNetwork(draft.cluster);
  warnOfUnapplied(unappliedClusterSettings(draft.cluster), clusterFlagsByPath);
  if (draft.pool) warnOfUnapplied(unappliedPoolSettings(draft.pool), poolFlags);
  const isComplete = given !== undefined || !usesNodePorts(flags, findPlatform(platform));
  if (flags.render)
    return renderCluster(isComplete ? draft : objectsFor(await addressToRender(flags)), flags);

  return withManagement(flags, async (management) => {
    await requireInstalled(management);
    const objects = isComplete ? draft : objectsFor(await managementNodeAddress(management));
    await warnOfMissingOperator(management);
    if (!flags.externalDnsDomain && (await hasSharedRouter(management)))
      warn('without --external-dns-domain, the cluster will not be behind the shared router');
    await create(management, objects);

    const cluster = objects.cluster.metadata;
    print(`Created the hosted cluster ${keyOf(cluster)}.`);
    if (!flags.wait) return print(`Follow it with: hypershift status ${clusterFlags(cluster)}`);
    await waitUntilReady(management, { cluster, pool: objects.pool?.metadata, timeout: flags.timeout });
    return print(`It is ready. For its kubeconfig: hypershift create kubeconfig ${clusterFlags(cluster)}`);
  });
}

function addressToRender(flags: ClusterFlags): Promise<string> {
  return withManagement(flags, managementNodeAddress).catch((error: unknown) => {
    throw suggestingFlag(error, '--external-api-server-address');
  });
}

interface Write {
  resource: Resource;
  object: KubeObject;
  isNew: boolean;
}

async function create(management: Management, objects: ClusterObjects): Promise<void> {
  const { client, signal } = management;
  const { namespace, cluster, pool } = objects;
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
    ...(pool ? [await reusing(nodePools, pool)] : []),
    { resource: hostedClusters, object: cluster, isNew: true },
  ];

  const namespaceExists = await exists(management, namespace);
  for (const write of writes) await rehearse(management, write, namespaceExists);
  if (!namespaceExists) await tolerating(409, client.create(namespaces, namespace, { signal }));
  for (const write of writes) await carryOut(management, write, false);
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
  try {
    if (namespaceExists) await carryOut(management, write, true);
    else await tolerating(409, carryOut(management, { ...write, object: borrowed }, true));
  } catch (error) {
    throw blamingFlags(error, { ...poolFlags, ...clusterFlagsByPath });
  }
}

function carryOut({ client, signal }: Management, write: Write, dryRun: boolean): Promise<KubeObject> {
  const { resource, object, isNew } = write;
  return isNew
    ? client.create(resource, object, { dryRun, signal })
    : client.apply(resource, object, { dryRun, signal });
}
