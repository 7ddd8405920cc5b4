import { get } from 'node:https';
import type { Endpoint } from '../../kube/transport/sockets.ts';
import { sleep } from '../../kube/waiting.ts';

const pauseMs = 100;
const limitMs = 2000;

/** Resolves once an API server says that it is ready, or `signal` aborts. */
export async function untilReady(server: Endpoint, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && !(await isReady(server))) await sleep(pauseMs, signal);
}

// Nothing is sent or trusted. The clients that are passed on check its certificate themselves.
function isReady(server: Endpoint): Promise<boolean> {
  const options = {
    ...server,
    path: '/readyz',
    rejectUnauthorized: false,
    agent: false,
    signal: AbortSignal.timeout(limitMs),
  };
  return new Promise((resolve) => {
    get(options, (reply) => resolve(reply.resume().statusCode === 200)).on('error', () => resolve(false));
  });
}
