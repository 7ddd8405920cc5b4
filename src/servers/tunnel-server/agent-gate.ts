import { randomUUID } from 'node:crypto';
import type { TLSSocket } from 'node:tls';
import { boundPort } from '../../kube/transport/sockets.ts';
import { withDeadline } from '../../kube/waiting.ts';
import { listen, openSocketsOf } from '../listening.ts';
import type { Timing } from '../tunnel/protocol.ts';
import { AgentLink } from './agent-link.ts';
import { Agents } from './agents.ts';
import type { Carrier } from './carrier.ts';
import { type MutualTlsOptions, mutualTlsServer } from './mutual-tls.ts';

export interface GateOptions extends MutualTlsOptions {
  agentHost?: string;
  agentPort: number;
  serverCount: number;
  signal: AbortSignal;
}

/** Listens for our own agents, and carries dials over their connections. */
export async function openAgentGate(options: GateOptions, timing: Timing): Promise<Carrier> {
  const { log, signal } = options;
  const id = randomUUID();
  const agents = new Agents(timing);

  async function admit(socket: TLSSocket): Promise<void> {
    const link = new AgentLink(socket, timing);
    const self = { id, count: options.serverCount, agents: agents.size };
    const deadline = { ms: timing.handshakeMs, message: 'it did not answer the hello', signal };
    const wanted = await withDeadline(deadline, (bounded) => link.greet(self, bounded));
    if (!wanted || link.closed) return void socket.destroy();
    agents.add(link);
    log.info({ node: link.nodeName, agents: agents.size }, 'an agent connected');
    socket.once('close', () => {
      agents.remove(link);
      log.info({ node: link.nodeName, agents: agents.size }, 'an agent left');
    });
  }

  const gate = await mutualTlsServer({ ...options, timing }, admit);
  const sockets = openSocketsOf(gate);
  await listen(gate, { host: options.agentHost, port: options.agentPort });
  return {
    dial: (authority, host) => agents.dial(authority, host),
    agentCount: () => agents.size,
    agentPort: boundPort(gate),
    leave: () => {
      gate.close();
      agents.sayGoodbye();
    },
    close: () => sockets.forEach((socket) => socket.destroy()),
  };
}
