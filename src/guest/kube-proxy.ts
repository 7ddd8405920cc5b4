import { familyOf } from '../api/addresses.ts';
import { fieldEnv, flags } from '../kube/container.ts';
import type { KubeObject } from '../kube/resources.ts';
import type { AddonInput } from './addon-input.ts';
import { directApiEnv, nodeDaemon } from './node-daemon.ts';
import { systemAccount } from './rbac.ts';

const name = 'kube-proxy';

const leaveKernelAlone = {
  'conntrack-max-per-core': 0,
  'conntrack-tcp-timeout-established': '0s',
  'conntrack-tcp-timeout-close-wait': '0s',
  'oom-score-adj': 0,
};

export function kubeProxy({ release, apiServer, podCIDRs, sharedKernel }: AddonInput): KubeObject[] {
  // It takes one range of each family. Without any it does not masquerade outsiders' calls to cluster IPs.
  const onePerFamily = new Set(podCIDRs.map(familyOf)).size === podCIDRs.length;
  return [
    ...systemAccount(name, 'system:node-proxier'),
    nodeDaemon({
      name,
      pod: { serviceAccountName: name },
      container: {
        image: release.images['kube-proxy'],
        command: [
          '/usr/local/bin/kube-proxy',
          '--hostname-override=$(NODE_NAME)',
          ...flags({
            'proxy-mode': 'nftables',
            ...(onePerFamily && { 'cluster-cidr': podCIDRs.join(',') }),
            'nodeport-addresses': 'primary',
            ...(sharedKernel && leaveKernelAlone),
          }),
        ],
        env: [fieldEnv('NODE_NAME', 'spec.nodeName'), ...directApiEnv(apiServer)],
        resources: { requests: { cpu: '10m', memory: '32Mi' } },
        securityContext: { privileged: true },
      },
    }),
  ];
}
