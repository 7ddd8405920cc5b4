import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { kmsReportPath, type KmsReport } from '../../api/kms-protocol.ts';
import { messageOf } from '../../kube/errors.ts';
import type { CheckedKey } from './checked-key.ts';

const requestTimeoutMs = 5000;

/** The probes pass whatever the keys do: restarting the plug-in would not bring a cloud back. */
export async function serveReport(keys: CheckedKey[], port: number): Promise<Server> {
  const report = (): KmsReport =>
    keys.map(({ name, problem, isChecked }) => ({
      name,
      works: !problem,
      ...(problem && isChecked && { problem }),
    }));
  const limits = {
    requestTimeout: requestTimeoutMs,
    headersTimeout: requestTimeoutMs,
    connectionsCheckingInterval: requestTimeoutMs,
  };
  const server = createServer(limits, (request, response) => {
    const path = request.url?.split('?')[0];
    if (path === '/healthz' || path === '/readyz') response.end('ok\n');
    else if (path !== kmsReportPath) response.writeHead(404).end('not found\n');
    else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(report()));
  });
  await once(server.listen(port), 'listening').catch((error: unknown) => {
    throw new Error(`cannot serve health checks on port ${port}: ${messageOf(error)}`, { cause: error });
  });
  return server;
}
