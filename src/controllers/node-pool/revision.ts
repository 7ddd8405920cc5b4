// What a pool's machines boot with: a token, the user data that holds it, and the config that it opens.
import { randomBytes, randomUUID } from 'node:crypto';
import { dnsAddress, hostPort } from '../../api/addresses.ts';
import { annotations, labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { pullSecretKey, pullSecretName, type ControlPlane } from '../../control-plane/control-plane.ts';
import { requireValue, signers, trustBundle, type FindSecret } from '../../control-plane/keys.ts';
import { ownedBy } from '../../control-plane/ownership.ts';
import { endpointURL } from '../../control-plane/publishing.ts';
import { keyOf } from '../../kube/controller.ts';
import { configMaps, manifest, secrets, type KubeObject } from '../../kube/resources.ts';
import { encodeData, secretValue } from '../../kube/secret-data.ts';
import { ignitionPayload, userData } from '../../node-config/ignition.ts';
import { payloadName, sealPayload } from '../../node-config/sealed-payload.ts';
import { revisionOf, workerConfig, type WorkerInput } from '../../node-config/worker.ts';
import { rewriteImages } from '../../release/image-rewriting.ts';
import type { Release } from '../../release/releases.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { secretsIn } from '../lookup.ts';
import { nodeSettings } from './settings.ts';

export interface Revision {
  id: string;
  version: string;
  userDataSecret: string;
}

const bootstrapTokenKey = 'bootstrap-token';

export function ownedByPool<T extends KubeObject>(controlPlane: ControlPlane, pool: NodePool, object: T): T {
  const { metadata } = object;
  return ownedBy(controlPlane, {
    ...object,
    metadata: {
      ...metadata,
      labels: { ...metadata.labels, [labels.nodePool]: pool.metadata.name },
      annotations: { ...metadata.annotations, [annotations.nodePool]: keyOf(pool.metadata) },
    },
  });
}

/** The key of the NodePool that an object is marked for. */
export function poolKeyOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[annotations.nodePool];
}

export function bootstrapTokensIn(caches: Caches, namespace: string): string[] {
  return caches.secrets
    .list(namespace)
    .filter(poolKeyOf)
    .flatMap((secret) => secretValue(secret, bootstrapTokenKey) ?? []);
}

export async function ensureRevision(
  context: Context,
  pool: NodePool,
  controlPlane: ControlPlane,
  release: Release,
): Promise<Revision> {
  const { applier, caches, client, registryOverrides = [], signal } = context;
  const { spec, ownImage } = controlPlane;
  const input: WorkerInput = {
    release: rewriteImages(release, { spec, ownImage, registryOverrides }).release,
    locations: { registryOverrides, imageContentSources: spec.imageContentSources },
    arch: pool.spec.arch === 'arm64' ? 'arm64' : 'amd64',
    nodePoolName: pool.metadata.name,
    dnsAddress: dnsAddress(controlPlane.network.serviceCIDR),
    network: controlPlane.network,
    settings: nodeSettings(controlPlane, release.version),
  };
  const id = revisionOf(input);
  const named = (prefix: string): string => `${prefix}-${pool.metadata.name}-${id}`;
  const find = secretsIn(caches, controlPlane.namespace);

  if (!find(named('token'))) {
    const data = encodeData({ token: randomUUID(), [bootstrapTokenKey]: newBootstrapToken() });
    const secret = ownedByPool(
      controlPlane,
      pool,
      manifest(secrets, { metadata: { name: named('token') }, data }),
    );
    caches.secrets.observe(await client.create(secrets, secret, { signal }));
  }
  const token = requireValue(find, named('token'), 'token');
  const payload = payloadFor(
    input,
    controlPlane,
    find,
    requireValue(find, named('token'), bootstrapTokenKey),
  );
  const { host, port } = controlPlane.endpoints.Ignition;
  const value = userData({
    endpoint: hostPort(host, port),
    ca: trustBundle(find, signers.ignition),
    token,
    nodePool: keyOf(pool.metadata),
    revision: id,
    proxy: input.settings?.proxy,
    additionalCAs: input.settings?.additionalCAs,
  });

  for (const object of [
    manifest(configMaps, {
      metadata: { name: named('payload'), labels: { [labels.ignitionPayload]: 'true' } },
      data: { [payloadName(token)]: sealPayload(token, payload) },
    }),
    manifest(secrets, {
      metadata: { name: named('user-data') },
      data: encodeData({ value, disableTemplating: 'true' }),
    }),
  ]) {
    await applier.apply(ownedByPool(controlPlane, pool, object), signal);
  }
  return { id, version: input.release.version, userDataSecret: named('user-data') };
}

/** Deletes a pool's tokens, user data and payloads, except those of the revisions to keep. */
export async function pruneRevisions(
  { applier, signal }: Context,
  poolKey: string,
  namespace: string | undefined,
  keep: string[],
): Promise<void> {
  const owns = (live: KubeObject): boolean =>
    poolKeyOf(live) === poolKey && !keep.some((id) => live.metadata.name.endsWith(`-${id}`));
  await applier.prune([], { namespace, owns }, signal);
}

function payloadFor(
  input: WorkerInput,
  { endpoints }: ControlPlane,
  find: FindSecret,
  bootstrapToken: string,
): string {
  return ignitionPayload(
    workerConfig(input, {
      apiServerURL: endpointURL(endpoints.APIServer),
      apiServerCA: trustBundle(find, signers.root),
      kubeletClientCA: trustBundle(find, signers.kubeletClient),
      pullSecret: requireValue(find, pullSecretName, pullSecretKey),
      bootstrapToken,
    }),
  );
}

// Kubernetes wants 6 and 16 characters from [a-z0-9].
function newBootstrapToken(): string {
  const digits = BigInt(`0x${randomBytes(32).toString('hex')}`).toString(36);
  return `${digits.slice(-6)}.${digits.slice(-22, -6)}`;
}
