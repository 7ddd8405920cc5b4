import { departureOf } from '../../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { annotations } from '../../api/names.ts';
import { keyOf } from '../../kube/keys.ts';
import type { ObjectRef } from '../../kube/resources.ts';
import type { ConnectionFlags, Duration } from '../flags.ts';
import type { Management } from '../management-cluster.ts';

export interface MoveFlags extends ConnectionFlags {
  name: string;
  namespace: string;
  toKubeconfig: string;
  toContext?: string;
  externalApiServerAddress?: string;
  dryRun?: boolean;
  yes?: boolean;
  rollback?: boolean;
  wait?: boolean;
  timeout: Duration;
}

/** A management cluster, known by the UID of its kube-system. */
export interface Side extends Management {
  id: string;
}

export interface Job {
  cluster: ObjectRef;
  from: Side;
  to: Side;
  flags: MoveFlags;
}

export function clusterOn({ client, signal }: Side, { cluster }: Job): Promise<HostedCluster | undefined> {
  return client.get(hostedClusters, cluster, { signal });
}

/** The ID of the move by which a cluster is leaving or has left, which is also that of the restore at the other end. */
export function moveID(cluster: HostedCluster | undefined, to: Side): string | undefined {
  if (!cluster || !departureOf(cluster)) return undefined;
  const [destination, id] = cluster.metadata.annotations?.[annotations.move]?.split('/') ?? [];
  if (destination === to.id) return id;
  throw new Error(
    `${keyOf(cluster.metadata)} is moving or has moved to a third management cluster, whose namespace kube-system has the UID ${destination}`,
  );
}
