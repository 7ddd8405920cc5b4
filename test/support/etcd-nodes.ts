// Three nodes for a bare API server, which run etcd's pods and no others: the real etcd, with the pod's own command,
// environment and Secrets, as a process on a loopback address.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { labels } from '../../src/api/names.ts';
import { Informer } from '../../src/kube/informer.ts';
import {
  configMaps,
  manifest,
  nodes,
  persistentVolumeClaims,
  pods,
  secrets,
  type Pod,
} from '../../src/kube/resources.ts';
import { abortController, sleep } from '../../src/kube/waiting.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';
import type { BareManagement } from './bare-management.ts';
import { capturedLog } from './captured-log.ts';

const ordinals = [0, 1, 2];
// Test files that run at once share a loopback, and etcd's ports are fixed.
const network = `127.${76 + Number(process.env.VITEST_POOL_ID)}`;

export class EtcdNodes {
  /** `<namespace>/<pod>` of each pod whose etcd is killed and kept from starting. */
  readonly down = new Set<string>();
  readonly #management: BareManagement;
  readonly #folder = mkdtempSync(join(tmpdir(), 'etcd-nodes-'));
  readonly #stop = abortController();
  readonly #running = new Map<string, Promise<void>>();
  readonly #namespaces: string[] = [];
  #pods!: Informer<Pod>;
  #program = '';

  /** Lasts for the test file that makes it. */
  constructor(management: BareManagement) {
    this.#management = management;
    const { signal } = this.#stop;
    let heartbeat: NodeJS.Timeout;
    beforeAll(async () => {
      this.#program = (await ensureTools({ cache: cacheFolder(), set: 'api-server' })).path('etcd');
      await this.#reportNodes();
      heartbeat = setInterval(() => void this.#reportNodes(), 10_000);
      const labelSelector = `${labels.component}=etcd`;
      this.#pods = new Informer(management.client, pods, { log: capturedLog().log, signal, labelSelector });
      this.#pods.onChange((pod) => {
        const { uid = '' } = pod.metadata;
        if (!this.#running.has(uid)) this.#running.set(uid, this.#run(pod));
      });
    });
    afterAll(async () => {
      clearInterval(heartbeat);
      this.#stop.abort();
      await Promise.all(this.#running.values());
      rmSync(this.#folder, { recursive: true });
    });
  }

  address(namespace: string, pod: string): string {
    if (!this.#namespaces.includes(namespace)) this.#namespaces.push(namespace);
    return `${network}.${this.#namespaces.indexOf(namespace)}.${Number(pod.at(-1)) + 1}`;
  }

  /** The folder behind a pod's claim, if that exists. */
  async volume(namespace: string | undefined, pod: string): Promise<string | undefined> {
    const claim = await this.#management.client.get(persistentVolumeClaims, {
      namespace,
      name: `data-${pod}`,
    });
    return claim && join(this.#folder, claim.metadata.uid);
  }

  async #reportNodes(): Promise<void> {
    const { client } = this.#management;
    for (const ordinal of ordinals) {
      const metadata = {
        name: `node-${ordinal}`,
        labels: { 'topology.kubernetes.io/zone': `zone-${ordinal}` },
      };
      await client.apply(nodes, manifest(nodes, { metadata }));
      const conditions = [{ type: 'Ready', status: 'True', lastHeartbeatTime: new Date().toISOString() }];
      await client.patch(nodes, metadata, { status: { conditions } }, { subresource: 'status' });
    }
  }

  async #run(pod: Pod): Promise<void> {
    const { client } = this.#management;
    const { signal } = this.#stop;
    const { namespace = '', name, uid } = pod.metadata;
    const address = this.address(namespace, name);
    const isWanted = (): boolean => {
      const live = this.#pods.get(pod.metadata)?.metadata;
      return !signal.aborted && live?.uid === uid && !live.deletionTimestamp;
    };
    let reported = '';
    const report = async (ready: boolean, container: object): Promise<void> => {
      const conditions = [{ type: 'Ready', status: ready ? 'True' : 'False' }];
      const containerStatuses = [{ name: 'etcd', image: 'etcd', imageID: '', ready, ...container }];
      const status = {
        phase: 'Running',
        podIP: address,
        podIPs: [{ ip: address }],
        conditions,
        containerStatuses,
      };
      if (reported === (reported = JSON.stringify(status))) return;
      await client.patch(pods, pod.metadata, { metadata: { uid }, status }, { subresource: 'status' });
    };

    const binding = { metadata: { name }, target: { name: `node-${name.at(-1)}` } };
    await client.request({
      method: 'POST',
      path: `/api/v1/namespaces/${namespace}/pods/${name}/binding`,
      body: binding,
    });
    for (let restartCount = 0; isWanted(); await sleep(500, signal)) {
      const volume = await this.volume(namespace, name);
      if (!volume || this.down.has(`${namespace}/${name}`)) continue;
      const child = await this.#start(pod, volume);
      let [log, running, started] = ['', true, false];
      child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-2048)));
      const closed = once(child, 'close').then(() => (running = false));
      const isRunning = (): boolean => running && !this.down.has(`${namespace}/${name}`);
      while (isRunning() && isWanted()) {
        const probe = fetch(`http://${address}:2381/readyz`, { signal: AbortSignal.timeout(3000) });
        const ready = await probe.then(
          ({ ok }) => ok,
          () => false,
        );
        started ||= ready;
        await report(ready, { restartCount, started, state: { running: {} } });
        await sleep(250, signal);
      }
      if (isRunning()) await sleep(pod.spec.containers[0].lifecycle ? 1000 : 0, signal);
      child.kill(isRunning() && !signal.aborted ? 'SIGTERM' : 'SIGKILL');
      await closed;
      await report(false, {
        restartCount: restartCount++,
        state: { terminated: { exitCode: 1, message: log } },
      });
    }
    await client.delete(pods, pod.metadata, { uid, gracePeriodSeconds: 0 });
  }

  async #start({ metadata: { namespace, name, uid }, spec }: Pod, volume: string): Promise<ChildProcess> {
    const { client } = this.#management;
    const [container] = spec.containers;
    const root = join(this.#folder, uid);
    for (const mount of container.volumeMounts.filter(({ readOnly }) => readOnly)) {
      const { data } = await client.get(secrets, { namespace, name: mount.name });
      mkdirSync(root + mount.mountPath, { recursive: true });
      for (const [key, value] of Object.entries(data))
        writeFileSync(join(root, mount.mountPath, key), atob(value));
    }
    const env = { PATH: process.env.PATH };
    for (const { configMapRef } of container.envFrom)
      Object.assign(env, (await client.get(configMaps, { namespace, name: configMapRef.name }))?.data);
    for (const variable of container.env.filter(({ value }) => value)) env[variable.name] = variable.value;
    const args = container.command
      .slice(1)
      .map((arg) =>
        arg
          .replace('$(POD_NAME)', name)
          .replace('0.0.0.0', this.address(namespace, name))
          .replace('=/etc/', `=${root}/etc/`)
          .replace('=/var/lib/etcd', `=${volume}`),
      );

    // A mount namespace of its own gives it the names of its peers.
    const hosts = ordinals.map(
      (n) => `${this.address(namespace, `etcd-${n}`)} etcd-${n}.etcd-discovery.${namespace}.svc\n`,
    );
    writeFileSync(join(root, 'hosts'), hosts.join(''));
    const withHosts = ['--map-root-user', '--mount', 'sh', '-c', 'mount --bind "$0" /etc/hosts && exec "$@"'];
    return spawn('unshare', [...withHosts, join(root, 'hosts'), this.#program, ...args], {
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
  }
}
