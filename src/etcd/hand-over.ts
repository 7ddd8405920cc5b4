import { once } from 'node:events';
import type { Socket } from 'node:net';
import { openTcp, setUp, startTls } from '../kube/transport/sockets.ts';
import { sleep, withDeadline } from '../kube/waiting.ts';
import { withEtcd, type Target } from './client.ts';
import { maxHoldMs } from './gate-protocol.ts';

interface HandOver {
  leader: Target;
  to: bigint;
  /** Every member that clients may be using. */
  serving: Target[];
  /** The control port of each API server's gate. */
  gates: Target[];
}

// Time for a request that has passed a gate to be read by its member.
const inFlightMs = 50;

/** Moves the leadership while the gates hold new requests back, so that none is dropped. */
export async function handOver({ leader, to, serving, gates }: HandOver, signal: AbortSignal): Promise<void> {
  // A gate that does not answer has no API server behind it that could be helped.
  const holds = await Promise.allSettled(gates.map((gate) => hold(gate, signal)));
  const limit = { ms: maxHoldMs, signal };
  try {
    await sleep(inFlightMs, signal);
    // A member's read goes to the leader behind the writes that it has forwarded.
    await Promise.all(serving.map((member) => withEtcd(member, limit, (etcd) => etcd.exists('health'))));
    await withEtcd(leader, limit, (etcd) => etcd.moveLeader(to));
  } finally {
    for (const each of holds) if (each.status === 'fulfilled') each.value.destroy();
  }
}

function hold(gate: Target, outer: AbortSignal): Promise<Socket> {
  const deadline = { ms: maxHoldMs / 2, message: 'the gate does not answer', signal: outer };
  return withDeadline(deadline, async (signal) => {
    const socket = await startTls(
      await openTcp(gate, signal),
      gate.serverName ?? gate.host,
      gate.tls,
      signal,
    );
    await setUp(socket, once(socket, 'data'), signal);
    return socket;
  });
}
