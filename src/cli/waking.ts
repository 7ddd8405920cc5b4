// For commands that call a hosted cluster, which may be asleep.
import type { Connection } from '../kube/connection.ts';
import { errorCode } from '../kube/errors.ts';
import { cliUserAgent } from '../sleep/use.ts';

const maxTries = 10;

/** By this its activator and its meter tell a person from the operator. */
export function asPerson(connection: Connection): Connection {
  return { ...connection, headers: { ...connection.headers, 'user-agent': cliUserAgent } };
}

/** Repeats a first call, as kubectl does, when the activator has held it for too long and closes the connection. */
export async function waking<T>(call: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (tries >= maxTries || !(error instanceof Error) || errorCode(error.cause) !== 'ECONNRESET')
        throw error;
    }
  }
}
