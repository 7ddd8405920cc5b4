// Whether an etcd that someone else runs would serve an API server.
import { posix } from 'node:path';
import { errorCode, messageOf } from '../kube/errors.ts';
import { endpointOf } from '../kube/transport/sockets.ts';
import { withEtcd, type Target } from './client.ts';
import { grpcCodes, isGrpcError } from './grpc.ts';

const timeoutMs = 3000;

export interface Failure {
  /** In our own words: what an unknown server says is never repeated. */
  cause: string;
  /** Waiting will not help. */
  misconfigured: boolean;
  /** The API server must not be given it, even among members that serve: it is another etcd, or may not be dialled. */
  forbidden: boolean;
}

interface Options extends Pick<Target, 'tls' | 'dialler'> {
  /** Whether a cluster must be there already. */
  needsData?: boolean;
  signal?: AbortSignal;
}

/** Looks, with a quorum, for a key that every cluster has. It writes nothing. */
export async function probe(
  url: string,
  prefix: string,
  { signal, needsData, ...access }: Options,
): Promise<Failure | undefined> {
  try {
    const target = { ...endpointOf(new URL(url)), ...access };
    const key = posix.join(prefix, 'namespaces/kube-system');
    const found = await withEtcd(target, { ms: timeoutMs, signal }, (etcd) => etcd.exists(key));
    if (found || !needsData) return undefined;
    return { cause: `it holds no cluster under ${prefix}`, misconfigured: true, forbidden: true };
  } catch (error) {
    signal?.throwIfAborted();
    const mistake = mistakeBehind(error, prefix);
    return {
      cause: mistake ?? outageBehind(error),
      misconfigured: mistake !== undefined,
      forbidden: isRefusedAddress(error) || isRefusedUser(error),
    };
  }
}

function isRefusedAddress(error: unknown): boolean {
  return !isGrpcError(error) && messageOf(error).startsWith('refusing to connect');
}

function isRefusedUser(error: unknown): boolean {
  return isGrpcError(error, grpcCodes.permissionDenied, grpcCodes.unauthenticated, grpcCodes.invalidArgument);
}

function mistakeBehind(error: unknown, prefix: string): string | undefined {
  if (isRefusedUser(error)) return `the etcd user that the client certificate names may not read ${prefix}/`;
  const code = errorCode(error) ?? '';
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return 'its certificate is for another name';
  if (code === 'CERT_HAS_EXPIRED') return 'its certificate has expired';
  if (/^ERR_SSL_.*ALERT.*(CERTIFICATE|UNKNOWN_CA|DECRYPT)/.test(code))
    return 'it refuses the client certificate';
  if (/^(UNABLE_TO_|CERT_)|SELF_SIGNED/.test(code)) return 'its certificate is not signed by the given CA';
  if (code.startsWith('ERR_SSL_')) return `it does not speak TLS with HTTP/2 (${code})`;
  return isRefusedAddress(error) ? messageOf(error) : undefined;
}

const outages: Record<string, string> = {
  ECONNREFUSED: 'connection refused',
  ECONNRESET: 'it closed the connection',
  EPIPE: 'it closed the connection',
  ENOTFOUND: 'the name does not resolve',
  EAI_AGAIN: 'the name does not resolve',
  EHOSTUNREACH: 'no route to it',
  ENETUNREACH: 'no route to it',
};

function outageBehind(error: unknown): string {
  if (isGrpcError(error, grpcCodes.unavailable)) return 'it has no quorum';
  if (isGrpcError(error)) return `it answers with gRPC status ${error.code}`;
  const code = errorCode(error);
  return code ? (outages[code] ?? code) : messageOf(error);
}
