// Which of a pool's tokens, payloads and user data are still of use.
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { tokenLifetimeMs } from '../../api/pool-management.ts';
import { bootstrapTokenPrefix } from '../../guest/node-access.ts';
import { keyOf } from '../../kube/keys.ts';
import { secrets, type KubeObject } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { poolKeyOf } from '../lookup.ts';
import type { BackEnd } from './back-end.ts';
import { hasMachines, hasJoined } from './members.ts';
import { revocationOf, type Revision } from './revision.ts';
import { bootstrapTokensIn, expiryData, readTokens, revisionObjectName } from './token-secret.ts';
import { isRevoked } from './tokens.ts';

/** Hosts that users boot may hold the user data of any recent revision. */
const keptWithoutMachines = 2;

interface Holder {
  pool: NodePool;
  cluster: HostedCluster | undefined;
  namespace: string;
  backEnd: BackEnd;
}

/** Removes what has expired, is revoked, or belongs to a revision that nothing will boot with. */
export async function pruneRevisions(
  context: Context,
  { pool, cluster, namespace, backEnd }: Holder,
  revision: Revision | undefined,
): Promise<void> {
  const { machines, bootsWith } = backEnd;
  const poolKey = keyOf(pool.metadata);
  const starting = new Set(machines.filter((each) => !hasJoined(each)).map(({ spec }) => spec.revision));
  const superseded = context.caches.secrets
    .list(namespace)
    .filter((secret) => poolKeyOf(secret) === poolKey)
    .flatMap((secret) => {
      const [id = '', tokens] = [secret.metadata.name.split('-').at(-1), readTokens(secret)];
      const works = tokens && tokens.current.expires > Date.now() && !isRevoked(tokens, revocationOf(pool));
      return works && id !== revision?.id ? { id, secret, expires: tokens.current.expires } : [];
    })
    .toSorted((a, b) => b.expires - a.expires)
    .filter(({ id }, index) => {
      if (!revision || id === pool.status?.revision) return true;
      if (!hasMachines(pool, cluster)) return index < keptWithoutMachines;
      return starting.has(id) || bootsWith(revisionObjectName('user-data', pool.metadata.name, id));
    });
  // The first release's tokens had no end, and nothing rotates those of a superseded revision.
  for (const { secret } of superseded.filter(({ expires }) => expires === Infinity)) {
    const { caches, client, signal } = context;
    const patch = { data: expiryData(Date.now() + tokenLifetimeMs(pool.spec)) };
    caches.secrets.observe(await client.patch(secrets, secret.metadata, patch, { signal }));
  }
  // Earlier operators' Machines share their revision's user data.
  const ofMachines = machines
    .filter((each) => each.spec.userDataSecret.name.endsWith(each.metadata.name) || !hasJoined(each))
    .map(({ spec }) => spec.userDataSecret.name);
  const names = new Set([...(revision?.names ?? []), ...ofMachines]);
  // Scripts find a pool's user data by the start of its name, so only the current one stays.
  const lingers = (name: string): boolean =>
    superseded.some(({ id }) => name.endsWith(`-${id}`)) && !(revision && name.startsWith('user-data-'));
  const isBootedWith = (name: string): boolean => name.startsWith('user-data-') && bootsWith(name);
  const owns = ({ kind, metadata: { name } }: KubeObject): boolean =>
    /^(Secret|ConfigMap)$/.test(kind) && !names.has(name) && !lingers(name) && !isBootedWith(name);
  return prunePool(context, poolKey, namespace, owns);
}

export function prunePool(
  { applier, signal }: Context,
  poolKey: string,
  namespace: string | undefined,
  isUnwanted: (live: KubeObject) => boolean,
): Promise<void> {
  return applier.prune(
    [],
    { namespace, owns: (live) => poolKeyOf(live) === poolKey && isUnwanted(live) },
    signal,
  );
}

/** Whether no token from before the pool's last revocation opens anything, here or in the hosted cluster. */
export function isRevocationComplete(
  { caches, guests }: Context,
  pool: NodePool,
  namespace: string,
): boolean {
  const guest = guests.get(namespace);
  const cache = guest?.objects.find(({ resource }) => resource === secrets);
  if (!cache?.synced || cache.lastError !== undefined) return false;
  const stale = caches.secrets
    .list(namespace)
    .filter((secret) => poolKeyOf(secret) === keyOf(pool.metadata))
    .map(readTokens)
    .some((tokens) => tokens && isRevoked(tokens, revocationOf(pool)));
  const wanted = bootstrapTokensIn(caches, namespace).map(
    ({ token }) => bootstrapTokenPrefix + token.split('.')[0],
  );
  const held = cache.list().map(({ metadata }) => metadata.name);
  return !stale && held.every((name) => !name.startsWith(bootstrapTokenPrefix) || wanted.includes(name));
}
