// A control plane that real kubeadm sets up. Its programs run as plain processes, with the flags of its static pods.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';
import { toYaml, toYamlDocuments } from '../../src/kube/yaml.ts';
import { writeFiles } from '../../src/sandbox/linux/files.ts';
import { run, type Argv } from '../../src/sandbox/linux/run.ts';
import type { Toolbox } from '../../src/sandbox/tools/toolbox.ts';
import { startDaemon, type Daemon } from './daemon.ts';
import { startExternalEtcd, type ExternalEtcd } from './external-etcd.ts';

export const kubeadmRanges = { pods: '10.244.0.0/16', services: '10.96.0.0/12' };
const version = '1.34.3';
const port = 7443;

export class KubeadmControlPlane {
  /** Stands for its machine's root folder. */
  readonly root = mkdtempSync(join(tmpdir(), 'kubeadm-'));
  readonly adminKubeconfig = this.path('admin.conf');
  readonly endpoint: string;
  etcd!: ExternalEtcd;
  readonly #host: string;
  readonly #tools: Toolbox;
  readonly #within: (command: Argv) => Argv;
  readonly #daemons: Daemon[] = [];

  constructor(tools: Toolbox, host: string, within: (command: Argv) => Argv) {
    this.#tools = tools;
    this.#host = host;
    this.#within = within;
    this.endpoint = `${host}:${port}`;
  }

  /** A file under /etc/kubernetes. */
  path(name: string): string {
    return join(this.root, 'etc/kubernetes', name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  /** With a new token. */
  async joinCommand(): Promise<string[]> {
    const flags = [
      '--print-join-command',
      '--config=/kubeadm.yaml',
      '--kubeconfig=/etc/kubernetes/admin.conf',
    ];
    return (await this.#kubeadm('token', 'create', ...flags)).trim().split(/\s+/);
  }

  #kubeadm(...args: string[]): Promise<string> {
    return run([this.#tools.kubernetes(version, 'kubeadm'), `--rootfs=${this.root}`, ...args], {
      timeoutMs: 120_000,
    });
  }

  kubectl(...args: string[]): Promise<string> {
    const flags = [`--kubeconfig=${this.adminKubeconfig}`, `--cache-dir=${this.root}/cache`];
    return run([this.#tools.path('kubectl'), ...flags, ...args]);
  }

  async start(): Promise<void> {
    const phase = (...names: string[]) => this.#kubeadm('init', 'phase', ...names, '--config=/kubeadm.yaml');
    this.#configure('https://etcd.invalid:2379');
    await phase('certs', 'all');
    const signer = { cert: this.read('pki/etcd/ca.crt'), key: this.read('pki/etcd/ca.key') };
    this.etcd = await startExternalEtcd({ host: this.#host, signer, within: this.#within });
    await this.etcd.addUser('kube-apiserver-etcd-client', '/registry');

    this.#configure(this.etcd.url);
    await phase('kubeconfig', 'all');
    await phase('control-plane', 'all');
    const asSuperAdmin = (...args: string[]) =>
      this.kubectl(`--kubeconfig=${this.path('super-admin.conf')}`, ...args);
    await this.#run('kube-apiserver', () => asSuperAdmin('get', '--raw=/readyz'));
    await this.#run('kube-scheduler', async () => undefined);
    await this.#run('kube-controller-manager', () => asSuperAdmin('get', 'serviceaccount', 'default'));
    await phase('upload-config', 'all');
    await phase('bootstrap-token');
    await phase('addon', 'all');
  }

  /** Ends all but etcd. */
  async retire(): Promise<void> {
    await Promise.all(this.#daemons.map((daemon) => daemon.stop()));
  }

  async stop(): Promise<void> {
    await this.retire();
    await this.etcd?.stop();
    rmSync(this.root, { recursive: true, force: true });
  }

  async #run(name: string, ready: () => Promise<unknown>): Promise<void> {
    const [, ...flags] = parse(this.read(`manifests/${name}.yaml`)).spec.containers[0].command;
    const [program, ...args] = this.#within([
      this.#tools.kubernetes(version, name),
      ...flags.map((flag) => flag.replace('=/etc/', `=${this.root}/etc/`)),
    ]);
    this.#daemons.push(await startDaemon(program, args, ready));
  }

  #configure(etcdURL: string): void {
    const apiVersion = 'kubeadm.k8s.io/v1beta4';
    const extraArgs = (values: object) => ({
      extraArgs: Object.entries(values).map(([name, value]) => ({ name, value })),
    });
    const init = {
      apiVersion,
      kind: 'InitConfiguration',
      localAPIEndpoint: { advertiseAddress: this.#host, bindPort: port },
      nodeRegistration: { name: 'control-plane', criSocket: 'unix:///run/containerd/containerd.sock' },
    };
    const cluster = {
      apiVersion,
      kind: 'ClusterConfiguration',
      kubernetesVersion: `v${version}`,
      controlPlaneEndpoint: this.endpoint,
      networking: { podSubnet: kubeadmRanges.pods, serviceSubnet: kubeadmRanges.services },
      apiServer: extraArgs({
        'etcd-servers': etcdURL,
        'encryption-provider-config': '/etc/kubernetes/encryption-config.yaml',
      }),
      // By default it makes this folder under the host's /usr.
      controllerManager: extraArgs({ 'flex-volume-plugin-dir': '/etc/kubernetes/flex', 'secure-port': '0' }),
      scheduler: extraArgs({ 'secure-port': '0' }),
    };
    // The sandbox's machines have no iptables, and share the host's kernel settings.
    const proxy = {
      apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
      kind: 'KubeProxyConfiguration',
      mode: 'nftables',
      // Its bridge network masquerades nothing, so the API server could not answer a pod.
      nftables: { masqueradeAll: true },
      oomScoreAdj: 0,
      conntrack: { maxPerCore: 0, tcpEstablishedTimeout: '0s', tcpCloseWaitTimeout: '0s' },
    };
    const keys = [{ name: 'first', secret: randomBytes(32).toString('base64') }];
    writeFiles(this.root, {
      'kubeadm.yaml': toYamlDocuments([init, cluster, proxy]),
      'etc/kubernetes/encryption-config.yaml': toYaml({
        apiVersion: 'apiserver.config.k8s.io/v1',
        kind: 'EncryptionConfiguration',
        resources: [{ resources: ['secrets'], providers: [{ aescbc: { keys } }, { identity: {} }] }],
      }),
    });
  }
}
