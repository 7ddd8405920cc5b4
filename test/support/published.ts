// What must work however a cluster is published.
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { secrets, services, type Service } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { eventually } from './eventually.ts';
import { slowMs, type Hosted } from './hosted.ts';
import { callAPIFromPod, probePod } from './network-pods.ts';
import { webService } from './sandbox-workloads.ts';
import type { Sandbox } from './sandbox.ts';

/** Leaves the pod `web` running. */
export async function expectWorkloadsWork(cluster: Hosted): Promise<void> {
  await cluster.start(probePod('web', {}), webService('web'));
  await eventually(
    async () => expect(await cluster.kubectl(['logs', 'web'])).toBe('web has started\n'),
    60_000,
  );
  expect(await cluster.fetchFrom('web', 'http://web.default.svc.cluster.local/')).toBe('web');
  const authorities = ['kubernetes.default.svc:443', '172.31.0.1:443'];
  expect(await callAPIFromPod(cluster, authorities)).toEqual(authorities);
  await cluster.kubectl(['delete', 'pod', 'api-caller']);
}

/** Those that open a port to the outside. */
export async function openServices(cluster: Hosted): Promise<Service[]> {
  const all = await (await cluster.management()).list(services, { namespace: cluster.namespace });
  return all.filter(({ spec }) => ['LoadBalancer', 'NodePort'].includes(spec.type));
}

/** Opens a watch and an exec, and returns a check that both still carry data. Neither would reconnect. */
export async function holdStreams(cluster: Hosted): Promise<() => Promise<void>> {
  const [watch, exec] = [
    ['get', '--raw=/api/v1/namespaces/default/configmaps?watch=1'],
    ['exec', '-i', 'web', '--', 'cat'],
  ].map((args) => {
    const env = { KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: `${cluster.kubeconfig}.cache` };
    const child = spawn(cluster.sandbox.tool('kubectl'), args, { env });
    onTestFinished(() => void child.kill());
    const stream = { child, text: '' };
    for (const output of [child.stdout, child.stderr]) output.on('data', (chunk) => (stream.text += chunk));
    return stream;
  });
  const check = async (): Promise<void> => {
    const mark = `mark-${Date.now()}`;
    exec.child.stdin.write(`${mark}\n`);
    await cluster.kubectl(['create', 'configmap', mark]);
    await eventually(() => [watch, exec].forEach(({ text }) => expect(text).toContain(mark)));
  };
  await check();
  return check;
}

/** Sets the custom name, gives it the address of `sameAs`, and returns its kubeconfig's file once that works. */
export async function useCustomName(cluster: Hosted, name: string, sameAs: string): Promise<string> {
  const { sandbox } = cluster;
  sandbox.addOutsideName(name, await sandbox.addressOf(sameAs));
  await cluster.patch({ spec: { kubeAPIServerDNSName: name } });
  const kubeconfig = `${cluster.kubeconfig}.custom`;
  const text = await eventually(async () => {
    const ref = { namespace: 'clusters', ...(await cluster.object()).status.customKubeconfig };
    const value = secretValue(await (await cluster.management()).get(secrets, ref), 'kubeconfig');
    expect(value).toContain(`server: https://${name}:`);
    return value;
  }, slowMs);
  writeFileSync(kubeconfig, await sandbox.resolved(text));
  expect(await sandbox.kubectl(['auth', 'whoami'], { kubeconfig })).toContain('system:admin');
  return kubeconfig;
}

export interface ManagementPod {
  address: string;
  /** Whether a TCP connection from inside the pod's network is accepted. */
  reaches: (host: string, port: number) => Promise<boolean>;
}

/** A running pod of the management cluster. Most have no program to connect with. */
export async function managementPod(
  sandbox: Sandbox,
  namespace: string,
  prefix: string,
): Promise<ManagementPod> {
  const { items } = JSON.parse(await sandbox.kubectl(['get', 'pods', `--namespace=${namespace}`, '-o=json']));
  const { metadata, spec, status } = items.find(
    (each) => each.metadata.name.startsWith(prefix) && !each.metadata.deletionTimestamp,
  );
  const node = { node: spec.nodeName };
  const folder = `/proc/${sandbox.pid(node)}/root/var/lib/cni/results`;
  const record = readdirSync(folder)
    .filter((name) => name.startsWith('hypershift-'))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .find((text) => text.includes(metadata.uid));
  const network = JSON.parse(record).result.interfaces.find((each) => each.sandbox).sandbox;
  return {
    address: status.podIP,
    reaches: (host, port) => {
      const enter = [
        'nsenter',
        `--net=/proc/${sandbox.pid(node)}/root${network.replace('/var/run', '/run')}`,
      ] as const;
      // Only silence shows that a policy dropped the packet, so a refusal is an error.
      const script = `timeout 3 bash -c 'exec 3<>/dev/tcp/${host}/${port}' && echo yes || [ $? = 124 ]`;
      return sandbox.onHost([...enter, 'sh', '-c', script]).then((output) => output.includes('yes'));
    },
  };
}
