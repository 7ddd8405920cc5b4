import { fieldEnv, flags, unprivileged } from '../kube/container.ts';
import type { DaemonSet, KubeObject } from '../kube/resources.ts';
import { programCommand } from '../release/own-image.ts';
import type { AddonInput } from './addon-input.ts';
import { directApiEnv, nodeDaemon, nonRoot, systemNamespace } from './node-daemon.ts';
import { systemAccount } from './rbac.ts';

const name = 'network-agent';
const handOver = 'hand-over';
const cniFolder = '/etc/cni/net.d';

export const cniResultFolder = '/var/lib/cni/results';

export const networkAgent = { namespace: systemNamespace, name };

const volumes = [{ name: 'cni', hostPath: { path: cniFolder, type: 'DirectoryOrCreate' } }];
const hostAccess = {
  volumeMounts: [{ name: 'cni', mountPath: cniFolder }],
  resources: { requests: { cpu: '10m', memory: '32Mi' } },
  securityContext: { ...unprivileged('NET_ADMIN'), runAsUser: 0 },
};

export function builtinNetwork({ ownImage, apiServer, podCIDRs }: AddonInput): KubeObject[] {
  return [
    ...systemAccount(name, [
      { apiGroups: [''], resources: ['namespaces', 'nodes', 'pods'], verbs: ['list', 'watch'] },
      { apiGroups: ['networking.k8s.io'], resources: ['networkpolicies'], verbs: ['list', 'watch'] },
    ]),
    nodeDaemon({
      name,
      pod: {
        serviceAccountName: name,
        volumes: [
          ...volumes,
          { name: 'results', hostPath: { path: cniResultFolder, type: 'DirectoryOrCreate' } },
        ],
      },
      container: {
        image: ownImage,
        command: [
          ...programCommand(name),
          ...flags({ 'pod-cidr': podCIDRs.join(','), 'cni-folder': cniFolder }),
        ],
        env: [fieldEnv('NODE_NAME', 'spec.nodeName'), ...directApiEnv(apiServer)],
        ...hostAccess,
        volumeMounts: [
          ...hostAccess.volumeMounts,
          { name: 'results', mountPath: cniResultFolder, readOnly: true },
        ],
      },
    }),
  ];
}

/**
 * Takes the agent's place when the Builtin network is switched off. Each node keeps that network until it
 * has another, so a switch by mistake breaks no pod. A pod of this set is ready once its node is rid of it.
 */
export function networkHandOver({ ownImage, release }: AddonInput): KubeObject {
  const command = [...programCommand(name), `--${handOver}`, ...flags({ 'cni-folder': cniFolder })];
  return nodeDaemon({
    name,
    maxUnavailable: '100%',
    pod: {
      // Named, because the server would otherwise keep the agent's account, which is being deleted.
      serviceAccountName: 'default',
      automountServiceAccountToken: false,
      volumes,
      initContainers: [{ name: handOver, image: ownImage, command, ...hostAccess }],
    },
    container: { image: release.images.pause, securityContext: { ...unprivileged(), ...nonRoot } },
  });
}

/** Whether any node may still have the Builtin network, judged by the live `networkAgent`. */
export function isOnSomeNode(live: DaemonSet | undefined): boolean {
  if (!live) return false;
  const { metadata, spec, status } = live;
  const handedOver =
    spec?.template.spec?.initContainers?.[0]?.name === handOver &&
    status?.observedGeneration === metadata.generation &&
    [status?.updatedNumberScheduled, status?.numberReady].every(
      (count = 0) => count === status?.desiredNumberScheduled,
    );
  return !handedOver;
}
