import {
  constants,
  type ClientHttp2Session,
  type ClientHttp2Stream,
  type IncomingHttpHeaders,
  type IncomingHttpStatusHeader,
  type OutgoingHttpHeaders,
} from 'node:http2';
import type { TLSSocket } from 'node:tls';
import { abortable } from '../../kube/waiting.ts';
import { headers, oneLine, paths, startServerSession, type Timing } from '../tunnel/protocol.ts';

interface Answer {
  stream: ClientHttp2Stream;
  reply: IncomingHttpHeaders & IncomingHttpStatusHeader;
}

/** The server's end of one agent's connection. Agents are untrusted, and so is what they say of their node. */
export class AgentLink {
  nodeName = '';
  nodeIP = '';
  readonly #socket: TLSSocket;
  readonly #session: ClientHttp2Session;

  constructor(socket: TLSSocket, timing: Timing) {
    this.#socket = socket;
    this.#session = startServerSession(socket, timing);
  }

  get closed(): boolean {
    return this.#socket.destroyed || this.#session.destroyed;
  }

  /** False if the agent already holds a connection to this server. */
  async greet(server: { id: string; count: number; agents: number }, signal: AbortSignal): Promise<boolean> {
    const hello = {
      ':method': 'POST',
      ':path': paths.hello,
      [headers.serverID]: server.id,
      [headers.serverCount]: server.count,
      [headers.agentCount]: server.agents,
    };
    const { stream, reply } = await this.#ask(hello, signal);
    stream.end().resume();
    this.nodeName = oneLine(reply[headers.nodeName]);
    this.nodeIP = oneLine(reply[headers.nodeIP]);
    return reply[':status'] === 200;
  }

  /** The stream to the target, or the agent's diagnosis. Throws if the agent does not answer. */
  async dial(authority: string, signal: AbortSignal): Promise<ClientHttp2Stream | string> {
    const { stream, reply } = await this.#ask({ ':method': 'CONNECT', ':authority': authority }, signal);
    if (reply[':status'] === 200) return stream;
    stream.end().resume();
    return oneLine(reply[headers.diagnosis]) || 'no reason given';
  }

  sayGoodbye(): void {
    if (this.closed) return;
    const stream = this.#session.request({ ':method': 'POST', ':path': paths.goodbye }, { endStream: true });
    stream.on('error', () => undefined).resume();
  }

  async #ask(request: OutgoingHttpHeaders, signal: AbortSignal): Promise<Answer> {
    const stream = this.#session.request(request, { endStream: false });
    const answer = new Promise<Answer>((resolve, reject) => {
      stream.once('response', (reply) => resolve({ stream, reply }));
      stream.on('error', reject).once('close', () => reject(new Error('the agent hung up')));
    });
    try {
      return await abortable(answer, signal);
    } catch (error) {
      stream.close(constants.NGHTTP2_CANCEL);
      stream.destroy();
      throw error;
    }
  }
}
