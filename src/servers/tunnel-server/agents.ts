import { EventEmitter, once } from 'node:events';
import type { ClientHttp2Stream } from 'node:http2';
import { messageOf } from '../../kube/errors.ts';
import { answerWithin, withDeadline } from '../../kube/waiting.ts';
import type { Refusal } from '../tunnel/connect-replies.ts';
import type { Timing } from '../tunnel/protocol.ts';
import type { AgentLink } from './agent-link.ts';
import { noAgent } from './carrier.ts';

/** The connected agents, and the choice among them. */
export class Agents {
  readonly #links = new Set<AgentLink>();
  readonly #arrivals = new EventEmitter().setMaxListeners(0);
  readonly #timing: Timing;
  #turn = 0;

  constructor(timing: Timing) {
    this.#timing = timing;
  }

  get size(): number {
    return this.#links.size;
  }

  add(link: AgentLink): void {
    this.#links.add(link);
    this.#arrivals.emit('agent');
  }

  remove(link: AgentLink): void {
    this.#links.delete(link);
  }

  sayGoodbye(): void {
    for (const link of this.#links) link.sayGoodbye();
  }

  dial(authority: string, host: string): Promise<ClientHttp2Stream | Refusal> {
    return withDeadline(answerWithin(this.#timing.dialMs), async (signal) => {
      for (;;) {
        const link = this.#choose(host) ?? (await this.#awaitArrival(host, signal));
        if (!link) return noAgent;
        const failure = `the tunnel agent on node ${link.nodeName} cannot reach ${authority}`;
        try {
          const result = await link.dial(authority, signal);
          return typeof result === 'string' ? { status: 502, diagnosis: `${failure}: ${result}` } : result;
        } catch (error) {
          // No byte has been sent yet, so another agent can take over from one that was lost.
          if (link.closed && !signal.aborted) continue;
          return { status: signal.aborted ? 504 : 502, diagnosis: `${failure}: ${messageOf(error)}` };
        }
      }
    });
  }

  #choose(host: string): AgentLink | undefined {
    const open = [...this.#links].filter((link) => !link.closed);
    // The newest, because a node that rebooted leaves a dead connection behind until a ping finds it.
    const local = open.findLast((link) => link.nodeIP === host || link.nodeName === host);
    return local ?? open[this.#turn++ % open.length];
  }

  // Agents return within moments of a restart, and the API server does not retry a failed dial.
  async #awaitArrival(host: string, signal: AbortSignal): Promise<AgentLink | undefined> {
    const deadline = { ms: this.#timing.firstAgentMs, message: noAgent.diagnosis, signal };
    const arrival = withDeadline(deadline, (bounded) => once(this.#arrivals, 'agent', { signal: bounded }));
    await arrival.catch(() => undefined);
    return this.#choose(host);
  }
}
