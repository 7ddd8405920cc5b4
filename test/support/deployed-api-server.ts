// Stands in for the kubelet where there is none: runs a control plane's API server, as the operator deployed it, on loopback.
import { Client } from '../../src/kube/client.ts';
import { configMaps, deployments, secrets, serviceAccounts } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';
import { onTestFinished } from 'vitest';
import type { BareManagement } from './bare-management.ts';
import { freePort, startDaemon } from './daemon.ts';
import { folderWith } from './loopback.ts';

export interface DeployedApiServer {
  admin: Client;
  /** The name that it knows these credentials by. */
  whoIs(credentials: { token: string } | { cert: string; key: string }): Promise<string>;
  newToken(): Promise<string>;
  stop(): Promise<void>;
}

/** It runs until the test ends. */
export async function runDeployedApiServer(
  management: BareManagement,
  cluster: string,
): Promise<DeployedApiServer> {
  const namespace = `clusters-${cluster}`;
  const pod = (await management.get(deployments, namespace, 'kube-apiserver')).spec.template.spec;
  const container = pod.containers.find(({ name }) => name === 'kube-apiserver');
  const files = {};
  for (const { name, mountPath } of container.volumeMounts) {
    const { secret, configMap } = pod.volumes.find((each) => each.name === name);
    const data = secret
      ? (await management.get(secrets, namespace, secret.secretName)).data
      : configMap && (await management.get(configMaps, namespace, configMap.name)).data;
    for (const [key, value] of Object.entries(data ?? {}))
      files[`${mountPath}/${key}`] = Buffer.from(value, secret ? 'base64' : 'utf8');
  }
  const folder = await folderWith(files);
  const port = await freePort();
  const flags = [...container.command.slice(1), ...(container.args ?? [])]
    .filter((flag) => !flag.startsWith('--egress-selector'))
    .map((flag) => flag.replace('=/etc/', `=${folder}/etc/`));

  const identity = await management.get(secrets, namespace, 'system-admin-client');
  const [ca, cert, key] = ['ca.crt', 'tls.crt', 'tls.key'].map((name) => secretValue(identity, name));
  const connection = { server: `https://127.0.0.1:${port}`, tlsServerName: 'localhost', ca };
  const admin = new Client({ ...connection, cert, key });
  const tools = await ensureTools({ cache: cacheFolder(), set: 'api-server' });
  const daemon = await startDaemon(
    tools.path('kube-apiserver'),
    [...flags, '--bind-address=127.0.0.1', `--secure-port=${port}`],
    async () => {
      for (const path of ['/readyz', '/api/v1/namespaces/default'])
        await admin.request({ method: 'GET', path });
    },
  );
  const stop = async (): Promise<void> => {
    admin.close();
    await daemon.stop();
  };
  onTestFinished(stop);

  const post = async (client: Client, path: string, body: object) =>
    JSON.parse(await client.request({ method: 'POST', path, body })).status;
  return {
    admin,
    stop,
    async whoIs(credentials) {
      const client = new Client({ ...connection, ...credentials });
      const review = post(client, '/apis/authentication.k8s.io/v1/selfsubjectreviews', {});
      return (await review.finally(() => client.close())).userInfo.username;
    },
    async newToken() {
      const account = {
        apiVersion: 'v1',
        kind: 'ServiceAccount',
        metadata: { name: 'app', namespace: 'default' },
      };
      await admin.apply(serviceAccounts, account);
      return (await post(admin, '/api/v1/namespaces/default/serviceaccounts/app/token', { spec: {} })).token;
    },
  };
}
