import { runOperator } from '../../src/controllers/operator.ts';
import { Client } from '../../src/kube/client.ts';
import { Dialler } from '../../src/kube/dialler.ts';
import { abortController } from '../../src/kube/waiting.ts';
import type { ApiServer } from './api-server.ts';
import { capturedLog } from './captured-log.ts';

export interface RunningOperator {
  logged(): string;
  stop(): Promise<void>;
}

/** Runs the controllers in this process, with only the permissions that `hypershift install` gave them. */
export async function startOperator(
  server: ApiServer,
  ownImage = 'hypershift:test',
  ClientClass = Client,
  settings: object = {},
  run = runOperator,
): Promise<RunningOperator> {
  const admin = new Client(server.connection);
  const path = `/api/v1/namespaces/${settings.namespace ?? 'hypershift'}/serviceaccounts/operator/token`;
  const { token } = JSON.parse(await admin.request({ method: 'POST', path, body: { spec: {} } })).status;
  admin.close();
  const { server: url, ca } = server.connection;
  const client = new ClientClass({ server: url, ca, token });
  const { log, text } = capturedLog();
  const stop = abortController();
  const running = run(
    {
      client,
      log,
      dialler: new Dialler(),
      namespace: 'hypershift',
      ownImage,
      revision: ownImage,
      ...settings,
    },
    stop.signal,
  ).catch((error: unknown) => {
    if (!stop.signal.aborted) throw error;
  });
  return {
    logged: text,
    async stop() {
      stop.abort();
      await running;
      client.close();
    },
  };
}

/** A client that dies when its first write lands, without seeing the reply. */
export function doomedClient(onCrash: () => void): typeof Client {
  class Doomed extends Client {}
  for (const method of ['create', 'apply', 'patch', 'delete']) {
    Doomed.prototype[method] = async function (...args) {
      await Client.prototype[method].apply(this, args);
      onCrash();
      this.close();
      throw new Error('crashed');
    };
  }
  return Doomed;
}
