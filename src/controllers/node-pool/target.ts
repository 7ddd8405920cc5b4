// The revision that a pool's machines should run.
import { dnsAddress } from '../../api/addresses.ts';
import { restartAnnotation } from '../../api/annotation-settings.ts';
import type { NodePool } from '../../api/node-pool.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import type { Source } from '../../node-config/pool/documents.ts';
import { revisionOf, type WorkerInput } from '../../node-config/worker.ts';
import { rewriteImages } from '../../release/image-rewriting.ts';
import type { Release } from '../../release/releases.ts';
import type { Context } from '../context.ts';
import { poolTaints } from '../pool-nodes/marks.ts';
import type { ConfigReading, PoolConfigs } from './config.ts';
import { cloudOf, nodeSettings, requestedSettings } from './settings.ts';
import { revisionObjectName, storedSources } from './token-secret.ts';

export interface Target {
  revision: string;
  input: WorkerInput;
  sources: Source[];
}

/** Undefined if the config is invalid. */
export function targetOf(
  { registryOverrides = [] }: Pick<Context, 'registryOverrides'>,
  pool: NodePool,
  controlPlane: ControlPlane,
  { release, reading: { config, sources } }: { release: Release; reading: ConfigReading },
): Target | undefined {
  if (!config) return undefined;
  const { spec, ownImage, network } = controlPlane;
  const settings = nodeSettings(controlPlane, release.version);
  const input: WorkerInput = {
    release: rewriteImages(release, { spec, ownImage, registryOverrides }).release,
    locations: { registryOverrides, imageContentSources: spec.imageContentSources },
    arch: pool.spec.arch === 'arm64' ? 'arm64' : 'amd64',
    nodePoolName: pool.metadata.name,
    dnsAddress: dnsAddress(network.serviceCIDR),
    taints: poolTaints(pool),
    network,
    cloud: cloudOf(spec),
    settings,
    config,
  };
  const { type: _, ...platform } = pool.spec.platform;
  const revision = revisionOf(input, {
    ...requestedSettings(controlPlane, settings),
    config: config.hash,
    // An update in place could not bring these.
    platform:
      Object.keys(platform).length > 0 && pool.spec.management.upgradeType === 'Replace'
        ? platform
        : undefined,
    restartDate: pool.metadata.annotations?.[restartAnnotation] || undefined,
  });
  return { revision, input, sources };
}

/** The last valid one, so that a mistake stops neither scaling nor repair, and no token outlives its time. */
export function lastTarget(
  context: Context,
  configs: PoolConfigs,
  pool: NodePool,
  controlPlane: ControlPlane,
): Target | undefined {
  const { namespace } = controlPlane;
  const { revision = '', releaseImage = '' } = pool.status ?? {};
  const secret = context.caches.secrets.get({
    namespace,
    name: revisionObjectName('token', pool.metadata.name, revision),
  });
  const [sources, release] = [
    secret && storedSources(secret),
    context.releases.find(namespace, releaseImage),
  ];
  const target =
    sources && release && targetOf(context, pool, controlPlane, { release, reading: configs.read(sources) });
  return target && { ...target, revision };
}
