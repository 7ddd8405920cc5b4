import { randomUUID } from 'node:crypto';
import { etcdHoldPrefix } from '../api/backup.ts';
import { timestampOf } from '../api/formats.ts';
import { type HostedControlPlane, hostedControlPlanes } from '../api/hosted-control-plane.ts';
import { controlPlaneNamespace, labels } from '../api/names.ts';
import { certificates } from '../control-plane/certificates.ts';
import { etcdPorts, etcdService } from '../control-plane/etcd-members.ts';
import { checkedSuffix } from '../control-plane/keys.ts';
import { type Target, withEtcd } from '../etcd/client.ts';
import type { Client } from '../kube/client.ts';
import { isApiError, messageOf } from '../kube/errors.ts';
import { isRunning } from '../kube/readiness.ts';
import { type Pod, pods, secrets } from '../kube/resources.ts';
import { secretValue } from '../kube/secret-data.ts';
import { sleep } from '../kube/waiting.ts';
import type { Contents } from './contents.ts';

// Finds a member of a cluster's etcd to take a snapshot from.

/** A management cluster, and the way from here to its pods. */
export interface Origin {
  client: Client;
  signal: AbortSignal;
  reach: (pod: Pod, port: number) => Pick<Target, 'host' | 'connect' | 'dialler'>;
}

export interface EtcdSource {
  target: Target;
  revision: number;
}

const startLimitMs = 3 * 60_000;
const retryMs = 250;
const holdMs = 5 * 60_000;

/** Waits for a member that has every acknowledged write. Only etcd can tell that, so it is asked in turn. */
export async function findMember(origin: Origin, { cluster, controlPlane }: Contents): Promise<EtcdSource> {
  const { client, signal, reach } = origin;
  const secret = [checkedSuffix, '']
    .flatMap((suffix) =>
      controlPlane.filter(
        ({ kind, metadata }) =>
          kind === secrets.kind && metadata.name === certificates.etcdClient.secret + suffix,
      ),
    )
    .at(0);
  const [ca = '', cert = '', key = ''] = ['ca.crt', 'tls.crt', 'tls.key'].map((name) =>
    secretValue(secret, name),
  );
  const selection = {
    namespace: controlPlaneNamespace(cluster.metadata),
    labelSelector: `${labels.component}=etcd`,
    signal,
  };
  const giveUpAt = Date.now() + startLimitMs;
  for (let cause = 'none of its pods is running'; ; await sleep(retryMs, signal)) {
    for (const pod of await client.list(pods, selection)) {
      if (!isRunning(pod)) continue;
      const target = {
        ...reach(pod, etcdPorts.client),
        port: etcdPorts.client,
        serverName: etcdService,
        tls: { ca, cert, key },
      };
      try {
        return { target, revision: await currentRevision(target, signal) };
      } catch (error) {
        if (isApiError(error, 403)) throw error;
        cause = `${pod.metadata.name}: ${messageOf(error)}`;
      }
    }
    if (Date.now() > giveUpAt)
      throw new Error(`etcd did not serve within ${startLimitMs / 1000} s: ${cause}`);
  }
}

function currentRevision(target: Target, signal: AbortSignal): Promise<number> {
  return withEtcd(target, { ms: 10_000, signal }, async (etcd) => {
    // A learner refuses this, and any other member answers only once it has caught up with the quorum.
    await etcd.exists('health');
    return Number((await etcd.status()).revision);
  });
}

/** Keeps etcd running during `work`, also if the cluster sleeps. The hold of a process that dies lapses by itself. */
export async function holdingEtcd<T>(
  { client, signal }: Origin,
  { metadata }: HostedControlPlane,
  work: () => Promise<T>,
): Promise<T> {
  const key = etcdHoldPrefix + randomUUID();
  const lapsed = Object.entries(metadata.annotations ?? {})
    .filter(([name, until]) => name.startsWith(etcdHoldPrefix) && Date.parse(until) < Date.now())
    .map(([name]) => [name, null] as const);
  const annotate = (changes: object): Promise<unknown> =>
    client.patch(hostedControlPlanes, metadata, { metadata: { annotations: changes } });
  const hold = (): object => ({ [key]: timestampOf(new Date(Date.now() + holdMs)) });
  signal.throwIfAborted();
  await annotate({ ...Object.fromEntries(lapsed), ...hold() });
  const renewal = setInterval(() => void annotate(hold()).catch(() => undefined), holdMs / 3);
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    await annotate({ [key]: null }).catch(() => undefined);
  }
}
