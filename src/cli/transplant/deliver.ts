import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { text as readAll } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { awaitsSnapshot } from '../../api/backup.ts';
import { findCondition } from '../../api/conditions.ts';
import { haltOf } from '../../api/halt.ts';
import { hostedClusters, type HostedCluster } from '../../api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import { controlPlaneNamespace } from '../../api/names.ts';
import { BadBackup } from '../../backup/envelope.ts';
import { receiverName, receiverPort, unpackerName } from '../../control-plane/components/etcd-restore.ts';
import { memberNames } from '../../control-plane/etcd-members.ts';
import { isApiError, messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { portForward } from '../../kube/port-forward.ts';
import { type ObjectRef, pods } from '../../kube/resources.ts';
import { answerWithin, sleep, withDeadline } from '../../kube/waiting.ts';
import type { Duration } from '../flags.ts';
import type { Management } from '../management-cluster.ts';
import { warn } from '../terminal.ts';
import { waitFor } from '../waiter.ts';

// Hands a snapshot to the etcd pod that waits for it.

const maxUploads = 3;
const retryMs = 250;
const listenLimitMs = 60_000;

class CannotUnpack extends Error {}

/** Returns once etcd runs on the snapshot. `snapshot` is read again for each attempt. */
export async function deliver(
  management: Management,
  cluster: ObjectRef,
  snapshot: () => AsyncIterable<Buffer>,
  timeout: Duration,
): Promise<void> {
  const pod = { namespace: controlPlaneNamespace(cluster), name: memberNames(1).join() };
  let served: string | undefined;
  for (let uploads = 1; ; uploads++) {
    const receiver = await nextReceiver(management, { cluster, pod, served, timeout }).catch(
      async (error: unknown) => {
        // The kubelet would repeat only that step, which refuses what its last attempt has left.
        if (error instanceof CannotUnpack)
          await management.client.delete(pods, pod, { signal: management.signal });
        throw error;
      },
    );
    if (!receiver) return;
    try {
      await uploadOnceListening(management, pod, snapshot);
      served = receiver;
    } catch (error) {
      management.signal.throwIfAborted();
      if (uploads >= maxUploads || error instanceof BadBackup || isApiError(error, 403)) throw error;
      warn(`the snapshot did not arrive, and is sent again: ${messageOf(error)}`);
    }
  }
}

/** Waits for a receiver other than the one that has been served. Undefined once none is needed. */
async function nextReceiver(
  management: Management,
  {
    cluster,
    pod,
    served,
    timeout,
  }: { cluster: ObjectRef; pod: ObjectRef; served: string | undefined; timeout: Duration },
): Promise<string | undefined> {
  let receiver: string | undefined;
  await waitFor(management, {
    goal: served ? 'etcd to start on the snapshot' : 'the pod that takes the snapshot',
    timeout,
    watch(watches) {
      const [latestCluster, latestPod] = [watches.one(hostedClusters, cluster), watches.one(pods, pod)];
      const latestPlane = watches.one(hostedControlPlanes, { ...pod, name: cluster.name });
      return () => {
        const live = latestCluster();
        if (!live || live.metadata.deletionTimestamp || haltOf(live))
          throw new Error('another command has halted or deleted the cluster');
        receiver = undefined;
        const cause = causeOf(live);
        // With an external etcd there is no snapshot, and a control plane is all that is waited for.
        if (!awaitsSnapshot(live.status?.state))
          return [
            { name: 'etcd', done: Boolean(latestPlane()), message: latestPlane() ? 'restored' : cause },
          ];
        const steps = latestPod()?.status?.initContainerStatuses ?? [];
        const failure = steps.find(({ name }) => name === unpackerName)?.lastState?.terminated;
        if (failure?.exitCode)
          throw new CannotUnpack(`etcdutl cannot unpack the snapshot: ${failure.message ?? failure.reason}`);
        const { containerID, state } = steps.find(({ name }) => name === receiverName) ?? {};
        if (state?.running && containerID !== served) receiver = containerID;
        return [
          { name: 'etcd', done: receiver !== undefined, message: receiver ? 'taking the snapshot' : cause },
        ];
      };
    },
  });
  return receiver;
}

function causeOf(cluster: HostedCluster): string | undefined {
  const etcd = cluster.status?.components?.find(({ name }) => name === 'etcd');
  return etcd?.message ?? findCondition(cluster, 'Available')?.message;
}

/** A container runs some time before its program listens. */
async function uploadOnceListening(
  { client, signal }: Management,
  pod: ObjectRef,
  snapshot: () => AsyncIterable<Buffer>,
): Promise<void> {
  for (const giveUpAt = Date.now() + listenLimitMs; ; await sleep(retryMs, signal)) {
    const connection = await portForward(client, pod, receiverPort, signal);
    const upload = httpRequest({
      method: 'PUT',
      headers: { expect: '100-continue' },
      createConnection: () => connection,
      signal,
    });
    try {
      const answer = new Promise<IncomingMessage>((resolve, reject) =>
        upload.on('response', resolve).on('error', reject),
      );
      answer.catch(() => undefined);
      upload.flushHeaders();
      try {
        await withDeadline(answerWithin(listenLimitMs), (deadline) =>
          once(upload, 'continue', { signal: deadline }),
        );
      } catch (error) {
        if (Date.now() > giveUpAt) throw error;
        continue;
      }
      await pipeline(snapshot(), upload);
      const reply = await answer;
      if (reply.statusCode === 204) return;
      throw new Error(`pod ${keyOf(pod)} refused it: ${await readAll(reply)}`);
    } finally {
      connection.destroy();
    }
  }
}
