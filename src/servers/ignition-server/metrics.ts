import type { Server } from 'node:https';
import { exposition, processMetrics } from '../../kube/exposition.ts';

const requests = {
  name: 'hypershift_ignition_requests_total',
  help: 'Requests for a node config, by status code.',
};

/** Returns what gives the metrics. */
export function countReplies(server: Server): () => string {
  const counts = new Map([[200, 0]]);
  server.prependListener('request', ({ url }, response) => {
    if (url === '/healthz') return;
    response.once('finish', () =>
      counts.set(response.statusCode, (counts.get(response.statusCode) ?? 0) + 1),
    );
  });
  return () =>
    processMetrics() +
    exposition(
      requests,
      [...counts].map(([code, count]) => [{ code: String(code) }, count]),
    );
}
