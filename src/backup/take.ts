import { isDeepStrictEqual } from 'node:util';
import { backupCondition } from '../api/backup.ts';
import type { ControlPlaneState } from '../api/control-plane-state.ts';
import { timestampOf } from '../api/formats.ts';
import { haltOf, haltVerdict, isPaused } from '../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../api/hosted-cluster.ts';
import { snapshotOf } from '../etcd/client.ts';
import { ByteReader } from '../kube/byte-reader.ts';
import { pack } from './archive.ts';
import { collect, requireControlPlane } from './collect.ts';
import type { Contents } from './contents.ts';
import { findMember, holdingEtcd, type Origin } from './etcd-source.ts';

export type Success = NonNullable<NonNullable<NonNullable<HostedCluster['status']>['backup']>['lastSuccess']>;

/** Stores a backup whole or not at all, and says where. */
export type Sink = (data: AsyncIterable<Buffer>, takenAt: string) => Promise<Omit<Success, 'time'>>;

export async function takeBackup(
  origin: Origin,
  cluster: HostedCluster,
  key: Buffer,
  sink: Sink,
): Promise<Success> {
  const { client, signal } = origin;
  const halt = haltOf(cluster);
  if (halt) throw new Error(haltVerdict(backupCondition, halt).message);
  const controlPlane = await requireControlPlane(client, cluster, signal);
  const store = async (held: Contents, snapshot: AsyncIterable<Buffer> | Buffer[]): Promise<Success> => ({
    time: held.takenAt,
    ...(await sink(pack(held, snapshot, key), held.takenAt)),
  });
  if (cluster.spec.etcd.unmanaged) return store(await collect(client, cluster, signal), []);
  if (isPaused(cluster) && controlPlane.status?.state?.run?.mode === 'Stopped')
    throw new Error('it is asleep and paused, so its etcd cannot be started');

  return holdingEtcd(origin, controlPlane, async () => {
    const held = await collect(client, cluster, signal);
    const { target, revision } = await findMember(origin, held);
    const snapshot = new ByteReader(snapshotOf(target, signal));
    try {
      // The first piece fixes the moment. Keys that came after the collection may already be in use by then.
      await snapshot.hasMore();
      const now = await requireControlPlane(client, cluster, signal);
      if (!isDeepStrictEqual(keysOf(held.record.state), keysOf(now.status?.state)))
        throw new Error('its keys changed while the backup began; try again');
      return await store({ ...held, revision, takenAt: timestampOf(new Date()) }, snapshot.rest());
    } finally {
      await snapshot.close();
    }
  });
}

function keysOf(state: ControlPlaneState | undefined): unknown {
  return [state?.keys, state?.encryption, state?.rotation?.successors];
}

/** A merge patch, since the CLI and the operator both write it. */
export function recordSuccess(
  { client, signal }: Pick<Origin, 'client' | 'signal'>,
  { metadata }: HostedCluster,
  backup: { lastSuccess: Success; lastScheduleTime?: string },
): Promise<HostedCluster> {
  const patch = { metadata: { uid: metadata.uid }, status: { backup } };
  return client.patch(hostedClusters, metadata, patch, { subresource: 'status', signal });
}
