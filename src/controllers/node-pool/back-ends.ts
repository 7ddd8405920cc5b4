import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { providerOf } from '../../platforms/cluster-api/providers.ts';
import type { Context } from '../context.ts';
import type { BackEnd, Scope } from './back-end.ts';
import { clusterApiBackEnd, unwatchedBackEnd } from './cluster-api/back-end.ts';
import { ownBackEnd } from './own-back-end.ts';

export async function backEndOf(
  context: Context,
  cluster: HostedCluster | undefined,
  scope: Scope,
): Promise<BackEnd> {
  const provider = providerOf(cluster);
  if (!provider) return ownBackEnd(context, scope);
  const watched = await context.clusterApi.open(provider, context.signal);
  return 'caches' in watched ? clusterApiBackEnd(context, watched, scope) : unwatchedBackEnd(watched);
}

/** For a pool that is gone, and cannot say which was its own. */
export function everyBackEnd(context: Context, poolKey: string): BackEnd[] {
  const scope = { poolKey, namespace: undefined };
  const others = context.clusterApi.synced().map((watched) => clusterApiBackEnd(context, watched, scope));
  return [ownBackEnd(context, scope), ...others];
}
