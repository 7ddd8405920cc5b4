import { unappliedClusterSettings, unappliedPoolSettings } from '../../api/unapplied-settings.ts';
import { keyOf } from '../../kube/keys.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import { clusterFlags } from '../flags.ts';
import { hasSharedRouter } from '../install/shared-router.ts';
import { requireInstalled, withManagement } from '../management-cluster.ts';
import { print, warn } from '../terminal.ts';
import type { Cloud, CloudParts } from './cloud.ts';
import { readClusterFiles } from './cluster-files.ts';
import { type ClusterObjects, clusterObjects } from './cluster-objects.ts';
import { flagsByPathFor } from './cluster-spec.ts';
import { checkLocalArchitecture } from './local-architecture.ts';
import { managementNodeAddress } from './node-address.ts';
import type { ClusterFlags } from './options.ts';
import { poolFlags } from './pool-object.ts';
import { suggestingFlag } from './refusal.ts';
import { renderCluster } from './render.ts';
import { usesNodePorts } from './services.ts';
import { waitUntilReady } from './wait.ts';
import { warnOfMissingOperator, warnOfMissingMachineCidrFlag, warnOfUnapplied } from './warnings.ts';
import { prepareWrites } from './writes.ts';

export async function createCluster(platform: string, flags: ClusterFlags, cloud?: Cloud): Promise<void> {
  if (flags.renderSensitive && !flags.render) throw new Error('--render-sensitive needs --render');
  const files = await readClusterFiles(flags, cloud?.defaults);
  const objectsFor = (address: string, parts = cloud?.draft): ClusterObjects =>
    clusterObjects({ platform, flags, files, address, cloud: parts });
  const flagsByPath = { ...poolFlags, ...flagsByPathFor({ flags, cloud: cloud?.draft }) };

  // With a stand-in for the address, bad flags are refused without a word to any server.
  const given = flags.externalApiServerAddress ?? 'address.invalid';
  const draft = objectsFor(given);
  for (const pool of draft.pools) checkLocalArchitecture(pool, flags);
  warnOfMissingMachineCidrFlag(draft.cluster);
  warnOfUnapplied(
    [...unappliedClusterSettings(draft.cluster), ...new Set(draft.pools.flatMap(unappliedPoolSettings))],
    flagsByPath,
  );
  const isComplete =
    flags.externalApiServerAddress !== undefined || !usesNodePorts(flags, findPlatform(platform));
  if (flags.render)
    return renderCluster(isComplete ? draft : objectsFor(await addressToRender(flags)), flags);

  return withManagement(flags, async (management) => {
    await requireInstalled(management);
    const address = isComplete ? given : await managementNodeAddress(management);
    await warnOfMissingOperator(management, draft.cluster);
    if (!flags.externalDnsDomain && (await hasSharedRouter(management)))
      warn('without --external-dns-domain, the cluster will not be behind the shared router');

    let objects = objectsFor(address);
    const write = await prepareWrites(management, objects, flagsByPath);
    const writeWith = async (parts: CloudParts): Promise<void> => {
      objects = objectsFor(address, parts);
      await (
        await prepareWrites(management, objects, flagsByPath)
      )();
    };
    await (cloud?.provide ? cloud.provide(management, objects.cluster, writeWith) : write());

    const cluster = objects.cluster.metadata;
    print(`Created the hosted cluster ${keyOf(cluster)}.`);
    if (!flags.wait) return print(`Follow it with: hypershift status ${clusterFlags(cluster)}`);
    const pools = objects.pools.map(({ metadata }) => metadata);
    await waitUntilReady(management, { cluster, pools, timeout: flags.timeout });
    return print(`It is ready. For its kubeconfig: hypershift create kubeconfig ${clusterFlags(cluster)}`);
  });
}

function addressToRender(flags: ClusterFlags): Promise<string> {
  return withManagement(flags, managementNodeAddress).catch((error: unknown) => {
    throw suggestingFlag(error, '--external-api-server-address');
  });
}
