// HTTP as registries need it. `fetch` cannot be given a dialler, or a CA for one request.
import { request, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { proxyFor } from '../kube/config/proxy-settings.ts';
import type { Dialler } from '../kube/dialler.ts';
import { errorCode, messageOf } from '../kube/errors.ts';
import { openThroughProxy } from '../kube/transport/proxy.ts';
import { endpointOf, openTcp, startTls } from '../kube/transport/sockets.ts';
import { withDeadline } from '../kube/waiting.ts';
import type { Content } from './image.ts';

/** The registry, or the way to it, is at fault, and not the image. */
export class RegistryError extends Error {
  override readonly name = 'RegistryError';
}

export interface HttpSettings {
  /** For addresses that an untrusted party chose. A proxy would resolve names unchecked, so none is used with it. */
  dialler?: Dialler | undefined;
  /** Where HTTPS_PROXY and NO_PROXY are read. */
  env?: NodeJS.ProcessEnv | undefined;
  /** PEM certificates to trust besides the public ones. */
  ca?: string | undefined;
  /** Accepts any certificate, and plain HTTP. */
  insecure?: boolean | undefined;
  /** How long a connection may take to open. */
  connectLimitMs?: number;
  /** How long an open connection may carry nothing. */
  silenceLimitMs?: number;
}

export interface HttpRequest {
  method: string;
  url: URL;
  headers?: Record<string, string>;
  body?: Omit<Content, 'digest'> | undefined;
  signal: AbortSignal | undefined;
}

const untrusted = 'its certificate is not signed by a trusted CA';
const causes: Record<string, string> = {
  ECONNREFUSED: 'it refused the connection',
  ECONNRESET: 'it closed the connection',
  EPIPE: 'it closed the connection',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ENOTFOUND: 'its name does not resolve',
  EAI_AGAIN: 'its name does not resolve',
  CERT_HAS_EXPIRED: 'its certificate has expired',
  ERR_TLS_CERT_ALTNAME_INVALID: 'its certificate is for another name',
  DEPTH_ZERO_SELF_SIGNED_CERT: untrusted,
  SELF_SIGNED_CERT_IN_CHAIN: untrusted,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: untrusted,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: untrusted,
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak TLS',
  ERR_SSL_PACKET_LENGTH_TOO_LONG: 'it does not speak TLS',
};

/** Whether a failure to connect suggests that the server speaks plain HTTP. */
export function lacksTls(error: unknown, { port }: URL): boolean {
  const code = error instanceof RegistryError ? errorCode(error.cause) : undefined;
  // A refusal says so only where plain HTTP has a port of its own.
  return (
    (code === 'ECONNREFUSED' && port === '') || causes[code ?? ''] === causes.ERR_SSL_WRONG_VERSION_NUMBER
  );
}

function unreachable(host: string, cause: unknown): RegistryError {
  const code = errorCode(cause);
  return new RegistryError(`cannot reach ${host}: ${causes[code ?? ''] ?? code ?? messageOf(cause)}`, {
    cause,
  });
}

export class Http {
  readonly #settings: HttpSettings;
  #trust: SecureContext | undefined;

  constructor(settings: HttpSettings) {
    this.#settings = settings;
  }

  /** One request on a connection of its own. The caller reads the reply to its end, or destroys it. */
  async send({ method, url, headers, body, signal }: HttpRequest): Promise<IncomingMessage> {
    const { connectLimitMs = 10_000, silenceLimitMs = 120_000 } = this.#settings;
    try {
      const deadline = { ms: connectLimitMs, message: `no answer for ${connectLimitMs / 1000} s`, signal };
      const socket = await withDeadline(deadline, (bounded) => this.#connect(url, bounded));
      socket.ref().setTimeout(silenceLimitMs);
      return await new Promise((resolve, reject) => {
        const outgoing = request({
          method,
          path: url.pathname + url.search,
          headers: {
            ...headers,
            host: url.host,
            'user-agent': 'hypershift',
            ...(body && { 'content-type': body.mediaType, 'content-length': body.size }),
          },
          createConnection: () => socket,
          signal,
        });
        let reply: IncomingMessage | undefined;
        socket.on('timeout', () =>
          (reply ?? outgoing).destroy(new Error(`no answer for ${silenceLimitMs / 1000} s`)),
        );
        outgoing.on('error', reject).on('response', (incoming) => resolve((reply = incoming)));
        pipeline(body?.open() ?? [], outgoing).catch(reject);
      });
    } catch (error) {
      signal?.throwIfAborted();
      // The body may be on its way from another registry.
      throw error instanceof RegistryError ? error : unreachable(url.host, error);
    }
  }

  async #connect(url: URL, signal: AbortSignal): Promise<Socket> {
    const { dialler, env, ca, insecure } = this.#settings;
    const endpoint = endpointOf(url);
    const proxy = env && !dialler && proxyFor(url.origin, undefined, env);
    const socket = await (proxy
      ? openThroughProxy(new URL(proxy), endpoint, signal)
      : openTcp(endpoint, signal, dialler));
    if (url.protocol === 'http:') return socket;
    if (ca) this.#trust ??= createSecureContext({ ca: [...rootCertificates, ca] });
    const options = { secureContext: this.#trust, rejectUnauthorized: !insecure };
    return startTls(socket, endpoint.host, options, signal);
  }
}

/** Undefined as soon as a reply exceeds `maxBytes`. */
export async function readBounded(
  reply: IncomingMessage,
  host: string,
  maxBytes: number,
): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bodyOf(reply, host)) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function* bodyOf(reply: IncomingMessage, host: string): AsyncGenerator<Buffer> {
  try {
    yield* reply;
  } catch (error) {
    throw unreachable(host, error);
  }
}
