import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { annotations, labels } from '../../api/names.ts';
import { Client } from '../../kube/client.ts';
import { podConnection } from '../../kube/config/in-cluster.ts';
import { serveHealth } from '../../kube/health.ts';
import { Informer } from '../../kube/informer.ts';
import { runProgram } from '../../kube/program.ts';
import { configMaps } from '../../kube/resources.ts';
import { tlsOptions } from '../../kube/tls-options.ts';
import { untilAborted } from '../../kube/waiting.ts';
import { numberFlag, requiredFlag } from '../flags.ts';
import { recordFetches } from './fetch-record.ts';
import { ignitionHandler, type Payloads } from './handler.ts';
import { countReplies } from './metrics.ts';

const requestTimeoutMs = 10_000;

runProgram('ignition-server', async ({ log, signal }) => {
  const { values } = parseArgs({
    options: {
      namespace: { type: 'string' },
      port: { type: 'string' },
      'tls-dir': { type: 'string' },
      'tls-min-version': { type: 'string' },
      'tls-ciphers': { type: 'string' },
    },
  });
  const namespace = requiredFlag(values, 'namespace');
  const port = numberFlag(values, 'port');
  const tlsFolder = requiredFlag(values, 'tls-dir');

  const client = new Client(await podConnection());
  const payloads = new Informer(client, configMaps, {
    log,
    signal,
    namespace,
    labelSelector: labels.ignitionPayload,
  });
  await payloads.waitForSync(signal);

  const find: Payloads['find'] = (name) => {
    for (const { metadata, data } of payloads.list()) {
      const sealed = data?.[name];
      if (sealed)
        return { sealed, source: metadata.name, expires: metadata.annotations?.[annotations.tokenExpiry] };
    }
    return undefined;
  };
  const server = createServer(
    {
      cert: await readFile(join(tlsFolder, 'tls.crt')),
      key: await readFile(join(tlsFolder, 'tls.key')),
      ...tlsOptions(values['tls-min-version'], values['tls-ciphers']),
      handshakeTimeout: requestTimeoutMs,
      headersTimeout: requestTimeoutMs,
      requestTimeout: requestTimeoutMs,
      connectionsCheckingInterval: requestTimeoutMs,
    },
    ignitionHandler({ find, served: recordFetches(client, namespace, { log, signal }) }, log),
  );
  server.setTimeout(3 * requestTimeoutMs);
  if (process.env.METRICS_PORT) {
    const metrics = countReplies(server);
    await serveHealth({ port: Number(process.env.METRICS_PORT), signal, metrics });
  }
  await once(server.listen(port), 'listening');
  await untilAborted(signal);
  await once(server.close(), 'close');
});
