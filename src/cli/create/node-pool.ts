import semver from 'semver';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { type NodePool, nodePools } from '../../api/node-pool.ts';
import { unappliedPoolSettings } from '../../api/unapplied-settings.ts';
import { isApiError } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { toYaml } from '../../kube/yaml.ts';
import { defaultRelease, findRelease } from '../../release/releases.ts';
import { requireCluster, requireInstalled, withManagement } from '../management-cluster.ts';
import { print } from '../terminal.ts';
import type { CloudPool } from './cloud.ts';
import type { PoolFlags } from './options.ts';
import { cannotCreate } from './conflicts.ts';
import { checkLocalArchitecture } from './local-architecture.ts';
import { checkOnPlatform, poolFlags, poolObject } from './pool-object.ts';
import { blamingFlags, suggestingFlag } from './refusal.ts';
import { waitUntilReady } from './wait.ts';
import { warnOfMissingOperator, warnOfUnapplied } from './warnings.ts';

export async function createNodePool(platform: string, flags: PoolFlags, cloud?: CloudPool): Promise<void> {
  const { name, namespace, clusterName, timeout } = flags;
  const replicas = flags.nodeCount ?? flags.replicas;
  const poolFor = (clusterRelease: string, block: object | undefined): NodePool =>
    poolObject(
      { name, namespace },
      {
        ...flags,
        platform: { type: platform, ...block },
        replicas,
        releaseImage: flags.releaseImage ?? clusterRelease,
      },
      cloud?.flags,
    );

  // With a stand-in for the cluster's release, bad flags are refused without a word to any server.
  const draft = poolFor(defaultRelease, cloud?.draft);
  checkLocalArchitecture(draft, flags);
  warnOfUnapplied(unappliedPoolSettings(draft), poolFlags);
  if (flags.render && flags.releaseImage && !cloud?.complete) return render(draft);

  return withManagement(flags, async (management) => {
    const { client, signal } = management;
    await requireInstalled(management);
    const cluster = await requireCluster(management, { name: clusterName, namespace });
    refuseMisfit(poolFor(cluster.spec.release.image, cloud?.draft), cluster);
    const pool = poolFor(cluster.spec.release.image, cloud?.complete?.(cluster) ?? cloud?.draft);
    checkOnPlatform(pool, cluster, cloud?.flags);
    if (flags.render) return render(pool);

    await warnOfMissingOperator(management);
    await client.create(nodePools, pool, { signal }).catch((error: unknown) => {
      if (!isApiError(error, 409)) throw blamingFlags(error, { ...poolFlags, ...cloud?.flags });
      const scale = `kubectl -n ${namespace} scale nodepool ${name} --replicas ${replicas}`;
      throw cannotCreate(
        pool,
        'that NodePool already exists',
        `Choose another --name, or resize it with: ${scale}`,
      );
    });
    print(`Created the node pool ${keyOf(pool.metadata)}.`);
    if (flags.wait)
      await waitUntilReady(management, { cluster: cluster.metadata, pools: [pool.metadata], timeout });
  }).catch((error: unknown) => {
    throw flags.render && !cloud?.complete ? suggestingFlag(error, '--release-image') : error;
  });
}

function render(pool: NodePool): void {
  process.stdout.write(toYaml(pool));
}

function refuseMisfit(pool: NodePool, { metadata, spec }: HostedCluster): void {
  if (metadata.deletionTimestamp) {
    throw cannotCreate(
      pool,
      `the cluster ${metadata.name} is being deleted`,
      'Choose another --cluster-name.',
    );
  }
  if (pool.spec.platform.type !== spec.platform.type) {
    const fix = `Use: hypershift create nodepool ${spec.platform.type.toLowerCase()}`;
    throw cannotCreate(pool, `the cluster ${metadata.name} is on the platform ${spec.platform.type}`, fix);
  }
  const [nodes, controlPlane] = [findRelease(pool.spec.release.image), findRelease(spec.release.image)];
  if (nodes && controlPlane && semver.gt(nodes.version, controlPlane.version)) {
    throw new Error(
      `--release-image: nodes cannot be newer than their control plane, which runs ${controlPlane.name}`,
    );
  }
}
