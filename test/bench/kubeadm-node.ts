// The baseline of a stock control plane: `kubeadm init` on a machine of the sandbox.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { imageOf, defaultRelease, resolveRelease } from '../../src/release/releases.ts';
import { eventually } from '../support/eventually.ts';
import { kubeadmMachine } from '../support/kubeadm-worker.ts';
import { sandboxTools } from '../support/registry.ts';
import { Workloads } from '../support/sandbox-workloads.ts';
import type { Sandbox } from '../support/sandbox.ts';

const release = resolveRelease(defaultRelease);
// The sandbox serves etcd 3.5 under every tag, and kubeadm chooses etcd's flags by the tag.
const etcdTag = '3.5.21-0';

interface KubeadmNode {
  /** With its defaults, but for the add-ons, which a cluster of ours without nodes does not run either. */
  init(): Promise<unknown>;
  podUIDs(): string[];
}

/** Boots a machine, pulls the images, and removes the machine after `use`. */
export async function withKubeadmNode(
  sandbox: Sandbox,
  use: (node: KubeadmNode) => Promise<unknown>,
): Promise<void> {
  const workloads = new Workloads(sandbox);
  const place = { machine: 'stock', namespace: workloads.namespace };
  const kubeadm = (await sandboxTools()).tools.kubernetes(release.version, 'kubeadm');
  await workloads.createNamespace();
  await workloads.start(...kubeadmMachine(place.machine));
  await workloads.kubectl('wait', '--for=condition=Provisioned', '--timeout=120s', 'machine/stock');
  const config = {
    apiVersion: 'kubeadm.k8s.io/v1beta4',
    kind: 'ClusterConfiguration',
    kubernetesVersion: `v${release.version}`,
    etcd: { local: { imageTag: etcdTag } },
    // The default is under /usr, which a machine cannot write.
    controllerManager: { extraArgs: [{ name: 'flex-volume-plugin-dir', value: '/var/lib/flex' }] },
  };
  await sandbox.exec(place, ['sh', '-c', 'echo "$0" > /kubeadm.json', JSON.stringify(config)]);
  const names = ['pause', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];
  for (const image of [`registry.k8s.io/etcd:${etcdTag}`, ...names.map((name) => imageOf(release, name))]) {
    const pull = ['images', 'pull', '--hosts-dir=/etc/containerd/certs.d', image];
    await eventually(() => sandbox.exec(place, ['ctr', '--namespace=k8s.io', ...pull]));
  }
  await use({
    init: () =>
      sandbox.exec(place, [
        kubeadm,
        'init',
        '--config=/kubeadm.json',
        '--skip-phases=addon',
        '--ignore-preflight-errors=all',
      ]),
    podUIDs: () => readdirSync(join(sandbox.folder(place), 'root/var/lib/kubelet/pods')),
  });
  await workloads.kubectl('delete', 'machine/stock');
  await workloads.deleteNamespace();
}
