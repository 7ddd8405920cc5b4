// A hosted cluster's API server is untrusted, so all that is read here has a bound.
import { STATUS_CODES } from 'node:http';
import { ApiError } from '../errors.ts';
import { isRecord, parseJson } from '../json.ts';
import { onAbort } from '../waiting.ts';
import type { HttpReply } from './link.ts';

const maxMessageLength = 4000;
const maxRetryAfterMs = 60_000;

async function* chunksOf(reply: HttpReply, signal: AbortSignal): AsyncGenerator<Buffer> {
  const stopListening = onAbort(signal, () => reply.cancel());
  try {
    yield* reply.body;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    stopListening();
  }
  signal.throwIfAborted();
}

export async function readText(reply: HttpReply, maxBytes: number, signal: AbortSignal): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunksOf(reply, signal)) {
    size += chunk.length;
    if (size > maxBytes) throw new Error(`the reply is larger than ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Yields each line that ends in a newline. */
export async function* readLines(
  reply: HttpReply,
  maxLineBytes: number,
  signal: AbortSignal,
): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let size = 0;
  for await (let rest of chunksOf(reply, signal)) {
    while (rest.length > 0) {
      const end = rest.indexOf('\n');
      const part = end === -1 ? rest : rest.subarray(0, end);
      size += part.length;
      if (size > maxLineBytes) throw new Error(`a line of the reply is larger than ${maxLineBytes} bytes`);
      parts.push(part);
      if (end === -1) break;
      signal.throwIfAborted();
      yield Buffer.concat(parts).toString();
      [parts, size, rest] = [[], 0, rest.subarray(end + 1)];
    }
  }
}

/** Makes an error of a Status object. Any other body is never repeated, as it may be from any server. */
export function statusError(action: string, code: number, body: unknown, retryAfter?: string): ApiError {
  const status = isRecord(body) && body['kind'] === 'Status' ? body : {};
  const phrase = STATUS_CODES[code] ?? 'Unknown';
  const reason = printable(status['reason'], 100) || phrase.replaceAll(' ', '');
  const message =
    code === 401
      ? 'the API server does not accept the credentials (401 Unauthorized); they may have expired'
      : printable(status['message'], maxMessageLength) || `the server answered ${code} ${phrase}`;
  const details = isRecord(status['details']) ? status['details'] : {};
  const asked = retryAfter ?? details['retryAfterSeconds'];
  const seconds = typeof asked === 'object' ? NaN : Number(asked);
  const retryAfterMs = seconds >= 0 ? Math.min(seconds * 1000, maxRetryAfterMs) : undefined;
  return new ApiError(code, reason, `cannot ${action}: ${message}`, retryAfterMs);
}

export async function readError(action: string, reply: HttpReply, signal: AbortSignal): Promise<ApiError> {
  const text = await readText(reply, 1024 * 1024, signal).catch(() => '');
  return statusError(action, reply.status, parseJson(text), reply.headers['retry-after']);
}

function printable(text: unknown, maxLength: number): string {
  return typeof text === 'string' ? text.slice(0, maxLength).replaceAll(/[^\P{Cc}\n]/gu, ' ') : '';
}
