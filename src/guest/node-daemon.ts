import type { Container, EnvVar, PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { annotations, labels } from '../api/names.ts';
import { contentHash } from '../kube/content-hash.ts';
import { daemonSets, manifest, type DaemonSet } from '../kube/resources.ts';

export const systemNamespace = 'kube-system';

export const nonRoot = {
  runAsNonRoot: true,
  runAsUser: 65532,
  runAsGroup: 65532,
  seccompProfile: { type: 'RuntimeDefault' },
};

export interface NodeDaemon {
  name: string;
  container: Omit<Container, 'name'>;
  pod?: Partial<PodSpec>;
  /** What the program reads only at start. A change restarts it. */
  config?: unknown;
  maxUnavailable?: string;
  behindService?: boolean;
}

// A drain leaves a DaemonSet's pods, and a Service would send a share of all requests to a node that is down.
const offDrainedNodes = {
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchExpressions: [{ key: labels.drained, operator: 'DoesNotExist' }] }],
    },
  },
};

/** A system pod on every node, ready or not, on the node's own network unless it says otherwise. */
export function nodeDaemon(daemon: NodeDaemon): DaemonSet {
  const { name, container, pod, config, maxUnavailable = '10%', behindService } = daemon;
  const selector = { 'k8s-app': name };
  return manifest(daemonSets, {
    metadata: { name, namespace: systemNamespace },
    spec: {
      selector: { matchLabels: selector },
      updateStrategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable } },
      template: {
        metadata: {
          labels: { ...selector, ...(behindService && { [labels.leavesDrained]: 'true' }) },
          ...(config !== undefined && { annotations: { [annotations.configHash]: contentHash(config) } }),
        },
        spec: {
          hostNetwork: true,
          dnsPolicy: 'Default',
          priorityClassName: 'system-node-critical',
          nodeSelector: { 'kubernetes.io/os': 'linux' },
          tolerations: [{ operator: 'Exists' }],
          automountServiceAccountToken: pod?.serviceAccountName !== undefined,
          enableServiceLinks: false,
          containers: [{ name, ...container }],
          ...(behindService && { affinity: offDrainedNodes }),
          ...pod,
        },
      },
    },
  });
}

/** For the programs that the `kubernetes` Service depends on, and so cannot use. */
export function directApiEnv({ host, port }: { host: string; port: number }): EnvVar[] {
  return [
    { name: 'KUBERNETES_SERVICE_HOST', value: host },
    { name: 'KUBERNETES_SERVICE_PORT', value: String(port) },
  ];
}
