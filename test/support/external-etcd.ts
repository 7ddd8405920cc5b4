// An etcd that a user runs: TLS, and a user for each prefix, set up with the commands in docs/external-etcd.md.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSigner, issueCertificate, type KeyPair } from '../../src/pki/certificates.ts';
import { writeFiles } from '../../src/sandbox/linux/files.ts';
import { run, systemPath, type Argv } from '../../src/sandbox/linux/run.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';
import { freePort, startDaemon } from './daemon.ts';

export interface ExternalEtcd {
  url: string;
  /** Makes the user that may use `prefix` and nothing else. */
  addUser(name: string, prefix: string): Promise<void>;
  /** The content of a client Secret, with a new certificate each time. */
  clientSecret(user: string): Promise<Record<string, string>>;
  etcdctl(user: string, ...args: string[]): Promise<string>;
  keys(prefix: string): Promise<string[]>;
  stop(): Promise<void>;
}

interface Options {
  host?: string;
  signer?: KeyPair;
  /** Wraps the server's command, to run it in another network. */
  within?: (command: Argv) => Argv;
}

/** The shell block of the docs that holds `text`. */
export async function documentedCommands(text: string): Promise<string> {
  const page = await readFile('docs/external-etcd.md', 'utf8');
  const block = [...page.matchAll(/```sh\n(.*?)```/gs)].find(([, body]) => body.includes(text));
  if (!block) throw new Error(`the docs have no commands with "${text}"`);
  return block[1];
}

export async function startExternalEtcd(options: Options = {}): Promise<ExternalEtcd> {
  const { host = '127.0.0.1', signer = await createSigner('etcd-ca'), within = (each) => each } = options;
  const tools = await ensureTools({ cache: cacheFolder(), set: 'api-server' });
  const folder = await mkdtemp(join(tmpdir(), 'external-etcd-'));
  const url = `https://${host}:${await freePort()}`;

  const issue = async (name: string, hosts?: string[]): Promise<KeyPair> => {
    const usages = hosts ? (['server', 'client'] as const) : (['client'] as const);
    const pair = await issueCertificate(signer, { commonName: name, hosts, usages: [...usages] });
    writeFiles(folder, { 'ca.crt': signer.cert, [`${name}.crt`]: pair.cert, [`${name}.key`]: pair.key });
    return pair;
  };
  const as = (user: string): NodeJS.ProcessEnv => ({
    PATH: `${tools.binFolder}:${systemPath}`,
    ETCDCTL_ENDPOINTS: url,
    ETCDCTL_CACERT: join(folder, 'ca.crt'),
    ETCDCTL_CERT: join(folder, `${user}.crt`),
    ETCDCTL_KEY: join(folder, `${user}.key`),
  });
  const etcdctl = (user: string, ...args: string[]): Promise<string> =>
    run([tools.path('etcdctl'), ...args], { env: as(user) });
  const follow = async (text: string, variables = {}): Promise<string> =>
    run(['sh', '-ec', await documentedCommands(text)], { env: { ...as('root'), ...variables } });

  await Promise.all([issue('server', [host]), issue('root')]);
  const [program, ...args] = within([
    tools.path('etcd'),
    `--data-dir=${join(folder, 'data')}`,
    `--listen-client-urls=${url}`,
    `--advertise-client-urls=${url}`,
    '--listen-peer-urls=http://127.0.0.1:0',
    '--client-cert-auth',
    `--trusted-ca-file=${join(folder, 'ca.crt')}`,
    `--cert-file=${join(folder, 'server.crt')}`,
    `--key-file=${join(folder, 'server.key')}`,
    '--heartbeat-interval=20',
    '--election-timeout=100',
    '--unsafe-no-fsync',
    '--log-level=error',
  ]);
  const daemon = await startDaemon(program, args, () => etcdctl('root', 'get', 'health'));
  await follow('auth enable');

  return {
    url,
    etcdctl,
    addUser: (name, prefix) => follow('grant-permission', { NAME: name, PREFIX: prefix }),
    async clientSecret(user) {
      const { cert, key } = await issue(user);
      return { 'etcd-client-ca.crt': signer.cert, 'etcd-client.crt': cert, 'etcd-client.key': key };
    },
    keys: async (prefix) =>
      (await etcdctl('root', 'get', '--prefix', '--keys-only', prefix)).split('\n').filter(Boolean),
    async stop() {
      await daemon.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

export function unmanagedEtcd(endpoint: string, secret: string, prefix?: string): object {
  return {
    managementType: 'Unmanaged',
    unmanaged: { endpoint, prefix, tls: { clientSecret: { name: secret } } },
  };
}
