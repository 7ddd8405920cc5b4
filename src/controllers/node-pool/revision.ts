// What a pool's machines boot with: tokens, the user data that holds one, and the config that they open.
import { isDeepStrictEqual } from 'node:util';
import { hostPort } from '../../api/addresses.ts';
import { annotations, labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { tokenLifetimeMs } from '../../api/pool-management.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { signers, trustBundle } from '../../control-plane/keys.ts';
import { ownedBy } from '../../control-plane/ownership.ts';
import { keyOf } from '../../kube/keys.ts';
import { configMaps, manifest, secrets, type KubeObject, type Secret } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { userData } from '../../node-config/ignition.ts';
import { payloadName, sealPayload } from '../../node-config/sealed-payload.ts';
import { providerOf } from '../../platforms/cluster-api/providers.ts';
import type { Context } from '../context.ts';
import { secretsIn } from '../lookup.ts';
import { payloadOf } from './payload.ts';
import type { Target } from './target.ts';
import { expiryOf, readTokens, revisionObjectName, tokenData } from './token-secret.ts';
import { nextTokens, type Tokens } from './tokens.ts';

export interface Revision {
  id: string;
  version: string;
  tokens: Tokens;
  /** The names of its objects. */
  names: string[];
  /** A Secret with its user data, for any host or for one Machine. */
  userDataSecret: (name: string, machine?: string) => Secret;
}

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

export function revocationOf({ metadata }: NodePool): string | undefined {
  return metadata.annotations?.[annotations.revokeTokens] || undefined;
}

export async function ensureRevision(
  context: Context,
  pool: NodePool,
  controlPlane: ControlPlane,
  target: Target,
): Promise<Revision> {
  const { applier, caches, signal } = context;
  const { revision: id, input } = target;
  const { namespace, endpoints } = controlPlane;
  const named = (kind: Parameters<typeof revisionObjectName>[0]): string =>
    revisionObjectName(kind, pool.metadata.name, id);
  const find = secretsIn(caches, namespace);
  const tokens = await ensureTokens(context, pool, controlPlane, { name: named('token'), target });

  // Both Ignition tokens open the newest bootstrap token, so that one fetched at the last moment is still of use.
  const payload = payloadOf(context, controlPlane, target, tokens.current.bootstrap);
  const payloads = [
    { name: named('old-payload'), pair: tokens.previous },
    { name: named('payload'), pair: tokens.current },
  ].flatMap(({ name, pair }) =>
    pair
      ? manifest(configMaps, {
          metadata: {
            name,
            labels: { [labels.ignitionPayload]: 'true' },
            annotations: { [annotations.tokenExpiry]: expiryOf(pair) ?? '' },
          },
          data: { [payloadName(pair.ignition)]: sealPayload(pair.ignition, payload) },
        })
      : [],
  );
  const userDataSecret = (name: string, machine?: string): Secret => {
    const value = userData({
      endpoint: hostPort(endpoints.Ignition.host, endpoints.Ignition.port),
      ca: trustBundle(find, signers.ignition),
      token: tokens.current.ignition,
      nodePool: keyOf(pool.metadata),
      revision: id,
      machine,
      proxy: input.settings?.proxy,
      additionalCAs: input.settings?.additionalCAs,
    });
    // Cluster API's providers take user data for cloud-init's unless they are told.
    const format = providerOf(controlPlane) && { format: 'ignition' };
    const data = encodeData({ value, disableTemplating: 'true', ...format });
    return ownedByPool(controlPlane, pool, manifest(secrets, { metadata: { name }, data }));
  };

  // In this order, no user data ever holds a token that opens nothing.
  for (const object of payloads) await applier.apply(ownedByPool(controlPlane, pool, object), signal);
  await applier.apply(userDataSecret(named('user-data')), signal);
  const names = [named('token'), named('user-data'), ...payloads.map(({ metadata }) => metadata.name)];
  return { id, version: input.release.version, tokens, names, userDataSecret };
}

async function ensureTokens(
  { caches, client, signal }: Context,
  pool: NodePool,
  controlPlane: ControlPlane,
  { name, target }: { name: string; target: Target },
): Promise<Tokens> {
  const live = caches.secrets.get({ namespace: controlPlane.namespace, name });
  const held = readTokens(live);
  const schedule = {
    now: Date.now(),
    lifetimeMs: tokenLifetimeMs(pool.spec),
    revocation: revocationOf(pool),
  };
  const tokens = nextTokens(held, schedule);
  if (isDeepStrictEqual(tokens, held)) return tokens;

  const data = tokenData(tokens, target.sources);
  // Neither write can replace tokens that the cache has not seen.
  const written = live
    ? client.patch(
        secrets,
        live.metadata,
        {
          metadata: { resourceVersion: live.metadata.resourceVersion },
          data: { ...Object.fromEntries(Object.keys(live.data ?? {}).map((key) => [key, null])), ...data },
        },
        { signal },
      )
    : client.create(
        secrets,
        ownedByPool(controlPlane, pool, manifest(secrets, { metadata: { name }, data })),
        { signal },
      );
  caches.secrets.observe(await written);
  return tokens;
}

export function awaitsRevocation(pool: NodePool): boolean {
  return revocationOf(pool) !== undefined && revocationOf(pool) !== pool.status?.tokensRevoked;
}
