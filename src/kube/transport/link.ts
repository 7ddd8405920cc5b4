import type { IncomingHttpHeaders } from 'node:http';

export interface HttpRequest {
  method: string;
  path: string;
  headers: Record<string, string | string[]>;
  body?: string | undefined;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Throws if the reply is cut short. */
  body: AsyncIterable<Buffer>;
  cancel(): void;
}

/** One open connection, in either version of HTTP. */
export interface Link {
  /** How many more requests it can carry right now. */
  readonly room: number;
  /** `signal` governs the wait for the headers. */
  send(request: HttpRequest, signal: AbortSignal): Promise<HttpReply>;
  /** Takes no more requests, and closes once those in flight have ended. */
  retire(): void;
}

/** The server is known not to have acted on the request, so any request may be sent again. */
export class UnprocessedError extends Error {}

export const idleTimeoutMs = 90_000;
