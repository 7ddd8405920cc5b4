// What a kubeadm cluster in the sandbox needs besides its control plane: a machine to join, and a pod network.
import { daemonSets, manifest, type KubeObject } from '../../src/kube/resources.ts';
import { containerRuntime } from '../../src/node-config/container-runtime.ts';
import { ignitionPayload } from '../../src/node-config/ignition.ts';
import { kubeletFiles } from '../../src/node-config/paths.ts';
import { defaultRelease, resolveRelease } from '../../src/release/releases.ts';
import type { KubeadmControlPlane } from './kubeadm.ts';
import { ownHost } from './own-host.ts';

// As in kubeadm's packages, it fails and restarts until `kubeadm join` has written its files.
const kubeletUnit = `[Unit]
Wants=containerd.service
After=containerd.service
[Service]
ExecStart=kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml --config-dir=${kubeletFiles.dropIns} --volume-plugin-dir=/var/lib/kubelet/volume-plugins
Restart=always
RestartSec=1
[Install]
WantedBy=multi-user.target
`;

/** A host as kubeadm's packages leave it. */
export function kubeadmMachine(name: string): KubeObject[] {
  const runtime = containerRuntime(resolveRelease(defaultRelease));
  const units = [...runtime.units, { name: 'kubelet.service', enabled: true, contents: kubeletUnit }];
  return ownHost(name, ignitionPayload({ ...runtime, units }));
}

/** A bridge on each node. Pods reach only those of their own node. */
export function bridgeNetwork(): KubeObject {
  const ipam = { type: 'host-local', subnet: '10.244.0.0/24', routes: [{ dst: '0.0.0.0/0' }] };
  const bridge = { type: 'bridge', bridge: 'own0', isGateway: true, hairpinMode: true, ipam };
  const config = JSON.stringify({ cniVersion: '0.4.0', name: 'own', plugins: [bridge] });
  const script = `echo '${config}' > /cni/new && mv /cni/new /cni/10-own.conflist && exec sleep 100000`;
  const selector = { app: 'own-cni' };
  return manifest(daemonSets, {
    metadata: { name: 'own-cni', namespace: 'kube-system' },
    spec: {
      selector: { matchLabels: selector },
      template: {
        metadata: { labels: selector },
        spec: {
          hostNetwork: true,
          tolerations: [{ operator: 'Exists' }],
          volumes: [{ name: 'cni', hostPath: { path: '/etc/cni/net.d' } }],
          containers: [
            {
              name: 'cni',
              image: 'busybox',
              command: ['sh', '-c', script],
              volumeMounts: [{ name: 'cni', mountPath: '/cni' }],
            },
          ],
        },
      },
    },
  });
}

/** Fits kubeadm's add-ons to the sandbox: no /lib/modules, and an older CoreDNS that only root may run on port 53. */
export async function fitAddons(controlPlane: KubeadmControlPlane): Promise<void> {
  const patch = (object: string, change: object) =>
    controlPlane.kubectl('patch', '-n=kube-system', object, `--patch=${JSON.stringify(change)}`);
  const volumes = [{ name: 'lib-modules', hostPath: { path: '/tmp' } }];
  const volumeMounts = [{ mountPath: '/lib/modules', $patch: 'delete' }];
  await patch('daemonset/kube-proxy', {
    spec: { template: { spec: { volumes, containers: [{ name: 'kube-proxy', volumeMounts }] } } },
  });
  await patch('configmap/coredns', {
    data: { Corefile: '.:53 {\n  errors\n  health\n  ready\n  kubernetes cluster.local\n}\n' },
  });
  const coredns = {
    name: 'coredns',
    securityContext: { runAsUser: 0 },
    readinessProbe: { periodSeconds: 1 },
  };
  await patch('deployment/coredns', { spec: { replicas: 1, template: { spec: { containers: [coredns] } } } });
}
