import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { labels } from '../../api/names.ts';
import { Client } from '../../kube/client.ts';
import { Informer } from '../../kube/informer.ts';
import { loadConnection } from '../../kube/kubeconfig.ts';
import { runProgram, untilAborted } from '../../kube/program.ts';
import { configMaps } from '../../kube/resources.ts';
import { tlsOptions } from '../../kube/tls-options.ts';
import { ignitionHandler, type FindPayload } from './handler.ts';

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
  const { namespace, port, 'tls-dir': tlsFolder } = values;
  if (!namespace || !port || !tlsFolder) throw new Error('--namespace, --port and --tls-dir are required');

  const client = new Client(await loadConnection());
  const payloads = new Informer(client, configMaps, {
    log,
    signal,
    namespace,
    labelSelector: labels.ignitionPayload,
  });
  await payloads.waitForSync(signal);

  const find: FindPayload = (name) => {
    for (const { metadata, data } of payloads.list()) {
      const sealed = data?.[name];
      if (sealed) return { sealed, source: metadata.name };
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
    ignitionHandler(find, log),
  );
  server.setTimeout(3 * requestTimeoutMs);
  await once(server.listen(Number(port)), 'listening');
  await untilAborted(signal);
  await once(server.close(), 'close');
});
