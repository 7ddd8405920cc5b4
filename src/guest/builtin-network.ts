import { fieldEnv, flags, unprivileged } from '../kube/container.ts';
import type { KubeObject } from '../kube/resources.ts';
import { programCommand } from '../release/own-image.ts';
import type { AddonInput } from './addon-input.ts';
import { directApiEnv, nodeDaemon } from './node-daemon.ts';
import { systemAccount } from './rbac.ts';

const name = 'network-agent';
const cniFolder = '/etc/cni/net.d';

export function builtinNetwork({ ownImage, apiServer, podCIDRs }: AddonInput): KubeObject[] {
  return [
    ...systemAccount(name, [{ apiGroups: [''], resources: ['nodes'], verbs: ['list', 'watch'] }]),
    nodeDaemon({
      name,
      pod: {
        serviceAccountName: name,
        volumes: [{ name: 'cni', hostPath: { path: cniFolder, type: 'DirectoryOrCreate' } }],
      },
      container: {
        image: ownImage,
        command: [
          ...programCommand(name),
          ...flags({ 'pod-cidr': podCIDRs.join(','), 'cni-folder': cniFolder }),
        ],
        env: [fieldEnv('NODE_NAME', 'spec.nodeName'), ...directApiEnv(apiServer)],
        volumeMounts: [{ name: 'cni', mountPath: cniFolder }],
        resources: { requests: { cpu: '10m', memory: '32Mi' } },
        securityContext: { ...unprivileged('NET_ADMIN'), runAsUser: 0 },
      },
    }),
  ];
}
