// The calls that the operator makes. Field numbers are those of etcd's api/etcdserverpb/rpc.proto.
import type { Duplex } from 'node:stream';
import { hostPort } from '../api/addresses.ts';
import type { Connector } from '../kube/dialler.ts';
import { type Endpoint, openTcp, startTls } from '../kube/transport/sockets.ts';
import { answerWithin, withDeadline } from '../kube/waiting.ts';
import { Channel } from './grpc.ts';
import type { Fields, Message } from './protobuf.ts';
import { checkedSnapshot } from './snapshot.ts';

/** Certificates and keys are PEM text. */
export interface Target extends Endpoint {
  tls: { ca: string; cert: string; key: string };
  /** The name in its certificate, if that is not `host`. */
  serverName?: string;
  dialler?: Connector;
  /** Opens the connection, where `host` cannot be dialled. */
  connect?: (signal: AbortSignal) => Promise<Duplex>;
}

export interface Member {
  id: bigint;
  peerURL: string;
  learner: boolean;
  /** Whether it has ever run. */
  started: boolean;
}

export interface MemberStatus {
  id: bigint;
  leader: bigint;
  revision: bigint;
  /** Of the database file, which is what counts against the quota. */
  sizeBytes: number;
  usedBytes: number;
  alarmed: boolean;
}

export interface Alarm {
  member: bigint;
  type: 'NOSPACE' | 'CORRUPT';
}

const alarmTypes = { NOSPACE: 1n, CORRUPT: 2n };
const deactivate = 2n;

/** Connects to one member for the length of `work`, all of which must end within `ms`. */
export function withEtcd<T>(
  target: Target,
  { ms, signal: outer }: { ms: number; signal?: AbortSignal },
  work: (etcd: EtcdClient) => Promise<T>,
): Promise<T> {
  return withDeadline(answerWithin(ms, outer), async (signal) => {
    const channel = await openChannel(target, signal);
    try {
      return await work(new EtcdClient(channel, signal));
    } finally {
      channel.close();
    }
  });
}

/** A member's data as it is when the first piece is asked for. It throws at its end unless it is whole. */
export async function* snapshotOf(target: Target, signal: AbortSignal): AsyncGenerator<Buffer> {
  const deadline = { ms: 30_000, message: 'no connection within 30 s', signal };
  const channel = await withDeadline(deadline, (bounded) => openChannel(target, bounded));
  async function* blobs(): AsyncGenerator<Buffer> {
    for await (const reply of channel.stream('/etcdserverpb.Maintenance/Snapshot', {}, signal))
      yield reply.bytes(3);
  }
  try {
    yield* checkedSnapshot(blobs());
  } finally {
    channel.close();
  }
}

async function openChannel(target: Target, signal: AbortSignal): Promise<Channel> {
  const { host, port, serverName = host, tls, dialler, connect } = target;
  const socket = await (connect?.(signal) ?? openTcp(target, signal, dialler));
  // Like the API server, trust an intermediate authority without its root.
  const options = { ...tls, ALPNProtocols: ['h2'], allowPartialTrustChain: true };
  const secure = await startTls(socket, serverName, options, signal);
  return new Channel(hostPort(host, port), secure);
}

export class EtcdClient {
  readonly #channel: Channel;
  readonly #signal: AbortSignal;

  constructor(channel: Channel, signal: AbortSignal) {
    this.#channel = channel;
    this.#signal = signal;
  }

  /** A linearizable read, so it succeeds only with a quorum. It fetches no value. */
  async exists(key: string): Promise<boolean> {
    return (await this.#call('KV/Range', { 1: key, 9: true })).integer(4) > 0n;
  }

  async status(): Promise<MemberStatus> {
    const reply = await this.#call('Maintenance/Status');
    const [header] = reply.messages(1);
    return {
      id: header?.integer(2) ?? 0n,
      revision: header?.integer(3) ?? 0n,
      leader: reply.integer(4),
      sizeBytes: Number(reply.integer(3)),
      usedBytes: Number(reply.integer(9)),
      alarmed: reply.texts(8).some((error) => error.includes('alarm:')),
    };
  }

  /** As the quorum knows them. */
  async members(): Promise<Member[]> {
    return (await this.#call('Cluster/MemberList', { 1: true })).messages(2).map((member) => ({
      id: member.integer(1),
      started: member.texts(2).length > 0,
      peerURL: member.texts(3)[0] ?? '',
      learner: member.integer(5) > 0n,
    }));
  }

  async addLearner(peerURL: string): Promise<void> {
    await this.#call('Cluster/MemberAdd', { 1: peerURL, 2: true });
  }

  /** etcd refuses until the learner has caught up. */
  async promote(id: bigint): Promise<void> {
    await this.#call('Cluster/MemberPromote', { 1: id });
  }

  async remove(id: bigint): Promise<void> {
    await this.#call('Cluster/MemberRemove', { 1: id });
  }

  /** Only the leader takes this call. */
  async moveLeader(to: bigint): Promise<void> {
    await this.#call('Maintenance/MoveLeader', { 1: to });
  }

  /** The member serves nothing meanwhile. */
  async defragment(): Promise<void> {
    await this.#call('Maintenance/Defragment');
  }

  async compact(revision: bigint): Promise<void> {
    await this.#call('KV/Compact', { 1: revision, 2: true });
  }

  async alarms(): Promise<Alarm[]> {
    return (await this.#call('Maintenance/Alarm')).messages(2).map((alarm) => ({
      member: alarm.integer(1),
      type: alarm.integer(2) === alarmTypes.NOSPACE ? 'NOSPACE' : 'CORRUPT',
    }));
  }

  async disarm({ member, type }: Alarm): Promise<void> {
    await this.#call('Maintenance/Alarm', { 1: deactivate, 2: member, 3: alarmTypes[type] });
  }

  #call(method: string, request: Fields = {}): Promise<Message> {
    return this.#channel.call(`/etcdserverpb.${method}`, request, this.#signal);
  }
}
