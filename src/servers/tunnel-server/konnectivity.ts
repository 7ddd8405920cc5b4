// Hands dials to upstream's Konnectivity server, which runs beside us in the mode `http-connect`.
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { errorCode, messageOf } from '../../kube/errors.ts';
import { requestConnect } from '../../kube/transport/proxy.ts';
import { setUp } from '../../kube/transport/sockets.ts';
import { answerWithin, sleep, withDeadline } from '../../kube/waiting.ts';
import type { Refusal } from '../tunnel/connect-replies.ts';
import type { Timing } from '../tunnel/protocol.ts';
import { type Carrier, noAgent } from './carrier.ts';

export interface KonnectivityServer {
  socketPath: string;
  /** On loopback. */
  adminPort: number;
}

const retryMs = 100;
const maxReasonBytes = 1024;
const notListening: Refusal = { status: 503, diagnosis: "Konnectivity's server is not running" };

export function konnectivity({ socketPath, adminPort }: KonnectivityServer, timing: Timing): Carrier {
  async function dial(authority: string, signal: AbortSignal): Promise<Socket | Refusal> {
    // Agents return within moments of a restart, and the API server does not retry a failed dial.
    const patienceEnds = performance.now() + timing.firstAgentMs;
    for (;;) {
      const result = await dialOnce(socketPath, authority, signal);
      if ((result !== noAgent && result !== notListening) || performance.now() > patienceEnds) return result;
      await sleep(retryMs, signal);
    }
  }
  const deadline = answerWithin(timing.dialMs);
  return {
    dial: (authority) => withDeadline(deadline, (signal) => dial(authority, signal)),
    agentCount: () => agentCount(adminPort).catch(() => 0),
  };
}

async function dialOnce(path: string, authority: string, signal: AbortSignal): Promise<Socket | Refusal> {
  const socket = connect(path);
  const failure = `Konnectivity cannot reach ${authority}`;
  try {
    await setUp(socket, once(socket, 'connect'), signal);
    const { statusCode } = await setUp(socket, requestConnect(socket, authority), signal);
    if (statusCode === 200) return socket;
    const reason = await setUp(socket, reasonFrom(socket), signal);
    return reason.includes('no tunnels available')
      ? noAgent
      : { status: 502, diagnosis: `${failure}: ${reason || `status ${statusCode}`}` };
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED'].includes(errorCode(error) ?? '')) return notListening;
    return { status: signal.aborted ? 504 : 502, diagnosis: `${failure}: ${messageOf(error)}` };
  }
}

/** It puts that in the body, which the API server would not show, and then hangs up. */
async function reasonFrom(socket: Socket): Promise<string> {
  let text = '';
  for await (const chunk of socket) {
    text += String(chunk);
    if (text.length >= maxReasonBytes) break;
  }
  return text.trim();
}

async function agentCount(port: number): Promise<number> {
  const reply = await fetch(`http://127.0.0.1:${port}/metrics`, { signal: AbortSignal.timeout(2000) });
  const text = await reply.text();
  const valueOf = (series: string): string | undefined =>
    new RegExp(`^konnectivity_network_proxy_server_${series} (\\S+)$`, 'm').exec(text)?.[1];
  // Older versions have only the second.
  return Number(
    valueOf('ready_backends\\{proxy_strategy="default"\\}') ?? valueOf('ready_backend_connections') ?? 0,
  );
}
