import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { get } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Connection } from '../../src/kube/connection.ts';
import { renderKubeconfig } from '../../src/kube/kubeconfig.ts';
import { createServiceAccountKey, createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';
import { freePort, startDaemon, type Daemon } from './daemon.ts';

export interface ApiServer {
  /** An administrator's. */
  connection: Connection;
  /** The path of an administrator's kubeconfig. */
  kubeconfig: string;
  kubectl(args: string[], input?: string): Promise<string>;
  /** Kills kube-apiserver and starts it again on the same port and data. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

interface Options {
  controllerManager?: boolean;
  /** Binds pods to the Node objects that a test makes. These have no kubelet, so nothing waits for their heartbeats. */
  scheduler?: boolean;
  extraArgs?: string[];
}

/** A real etcd and kube-apiserver on loopback, with RBAC and no nodes. */
export async function startApiServer(options: Options = {}): Promise<ApiServer> {
  const tools = await ensureTools({ cache: cacheFolder(), set: 'api-server' });
  const folder = await mkdtemp(join(tmpdir(), 'api-server-'));
  const port = await freePort();
  const connection = await writeCredentials(folder, `https://127.0.0.1:${port}`);
  const kubeconfig = join(folder, 'kubeconfig');
  const etcdUrl = `http://127.0.0.1:${await freePort()}`;

  const daemons = new Map<string, Daemon>();
  const start = async (name: string, args: string[], ready: () => Promise<unknown>): Promise<void> => {
    daemons.set(name, await startDaemon(tools.path(name), args, ready));
  };
  const startKubeApiserver = (): Promise<void> =>
    start(
      'kube-apiserver',
      [...apiServerArgs(folder, port, etcdUrl), ...(options.extraArgs ?? [])],
      async () => {
        await expectOk(connection, '/readyz');
        await expectOk(connection, '/api/v1/namespaces/default');
      },
    );
  const stop = async (): Promise<void> => {
    await Promise.all([...daemons.values()].map((daemon) => daemon.stop()));
    await rm(folder, { recursive: true, force: true });
  };

  try {
    await start('etcd', etcdArgs(folder, etcdUrl), async () => (await fetch(`${etcdUrl}/health`)).text());
    await startKubeApiserver();
    if (options.controllerManager) {
      const controllers = options.scheduler ? ['--controllers=*,-node-lifecycle-controller'] : [];
      await start('kube-controller-manager', [...controllerManagerArgs(folder), ...controllers], () =>
        expectOk(connection, '/api/v1/namespaces/default/serviceaccounts/default'),
      );
    }
    if (options.scheduler) {
      const args = [`--kubeconfig=${kubeconfig}`, '--secure-port=0', '--leader-elect=false'];
      await start('kube-scheduler', args, async () => undefined);
    }
  } catch (error) {
    await stop();
    throw error;
  }

  const kubectlFlags = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${join(folder, 'kubectl-cache')}`];
  return {
    connection,
    kubeconfig,
    kubectl: (args, input) =>
      new Promise((resolve, reject) => {
        const limits = { timeout: 60_000, maxBuffer: 64 << 20 };
        const child = execFile(tools.path('kubectl'), [...kubectlFlags, ...args], limits, (error, stdout) =>
          error ? reject(error) : resolve(stdout),
        );
        // kubectl may exit without reading its input, and its own error says why.
        child.stdin?.on('error', () => {}).end(input);
      }),
    async restart() {
      await daemons.get('kube-apiserver')?.stop();
      await startKubeApiserver();
    },
    stop,
  };
}

async function writeCredentials(folder: string, server: string): Promise<Connection> {
  const signer = await createSigner('test-ca');
  const serving = await issueCertificate(signer, {
    commonName: 'kube-apiserver',
    hosts: ['127.0.0.1', 'localhost'],
    usages: ['server'],
  });
  const admin = await issueCertificate(signer, {
    commonName: 'admin',
    groups: ['system:masters'],
    usages: ['client'],
  });
  const connection = { server, ca: signer.cert, cert: admin.cert, key: admin.key };
  const serviceAccount = createServiceAccountKey();
  const files = {
    'ca.crt': signer.cert,
    'ca.key': signer.key,
    'tls.crt': serving.cert,
    'tls.key': serving.key,
    'service-account.key': serviceAccount.key,
    'service-account.pub': serviceAccount.publicKey,
    kubeconfig: renderKubeconfig([{ name: 'test', ...connection }]),
  };
  for (const [name, text] of Object.entries(files)) {
    await writeFile(join(folder, name), text, { mode: 0o600 });
  }
  return connection;
}

function etcdArgs(folder: string, url: string): string[] {
  return [
    `--data-dir=${join(folder, 'etcd')}`,
    `--listen-client-urls=${url}`,
    `--advertise-client-urls=${url}`,
    '--listen-peer-urls=http://127.0.0.1:0',
    // A lone member still waits for an election before it serves.
    '--heartbeat-interval=20',
    '--election-timeout=100',
    '--unsafe-no-fsync',
    '--log-level=error',
  ];
}

function apiServerArgs(folder: string, port: number, etcdUrl: string): string[] {
  return [
    `--etcd-servers=${etcdUrl}`,
    '--bind-address=127.0.0.1',
    `--secure-port=${port}`,
    // With no route out there is no address to detect, and a loopback one may not be published.
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    `--tls-cert-file=${join(folder, 'tls.crt')}`,
    `--tls-private-key-file=${join(folder, 'tls.key')}`,
    `--client-ca-file=${join(folder, 'ca.crt')}`,
    '--service-account-issuer=https://kubernetes.default.svc',
    `--service-account-key-file=${join(folder, 'service-account.pub')}`,
    `--service-account-signing-key-file=${join(folder, 'service-account.key')}`,
    '--service-cluster-ip-range=10.96.0.0/16',
    '--authorization-mode=Node,RBAC',
    '--allow-privileged',
  ];
}

function controllerManagerArgs(folder: string): string[] {
  return [
    `--kubeconfig=${join(folder, 'kubeconfig')}`,
    `--root-ca-file=${join(folder, 'ca.crt')}`,
    `--cluster-signing-cert-file=${join(folder, 'ca.crt')}`,
    `--cluster-signing-key-file=${join(folder, 'ca.key')}`,
    `--service-account-private-key-file=${join(folder, 'service-account.key')}`,
    `--flex-volume-plugin-dir=${join(folder, 'flex-volumes')}`,
    '--secure-port=0',
    '--leader-elect=false',
    '--kube-api-qps=200',
    '--kube-api-burst=400',
  ];
}

function expectOk({ server, ca, cert, key }: Connection, path: string): Promise<void> {
  return new Promise((resolve, reject) => {
    get(server + path, { ca, cert, key, agent: false, signal: AbortSignal.timeout(5000) }, (response) => {
      response.resume();
      if (response.statusCode === 200) resolve();
      else reject(new Error(`${path} answered ${response.statusCode}`));
    }).on('error', reject);
  });
}
