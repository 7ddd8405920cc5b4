// The programs that run for a cluster whose machines Cluster API makes.
import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import { labels } from '../api/names.ts';
import { type Problem, problemsAt } from '../api/syntax.ts';
import { certificates } from '../control-plane/certificates.ts';
import type { ControlPlane } from '../control-plane/control-plane.ts';
import { customKubeconfig, kubeconfigKey, kubeconfigs } from '../control-plane/credentials.ts';
import { secretMount } from '../control-plane/mounts.ts';
import type { ClusterApiParts } from '../control-plane/platform-parts.ts';
import { flags } from '../kube/container.ts';
import { autoscalerImage } from '../release/releases.ts';
import { controllerCommand, controllerHealth, manager, managerKubeconfig } from './cluster-api/manager.ts';
import type { Provider } from './cluster-api/provider.ts';
import { autoscalerRules, managerRules, providerRules } from './cluster-api/rules.ts';

const autoscaler = 'cluster-autoscaler';
const autoscalerPort = 8085;
const expanders = new Map([
  ['LeastWaste', 'least-waste'],
  ['Random', 'random'],
]);

/** The settings that Kubernetes' autoscaler acts on, and ours does not. */
export const upstreamAutoscalerSettings: string[] = [
  'spec.autoscaling.maxPodGracePeriod',
  'spec.autoscaling.balancingIgnoredLabels',
  'spec.autoscaling.maxFreeDifferenceRatioPercent',
];

/** By component, for a release of this version of Kubernetes that names none. */
export function clusterApiImages({ controller }: Provider, version: string): Record<string, string> {
  return {
    [manager.component]: manager.image,
    [controller.component]: controller.image,
    [autoscaler]: autoscalerImage(version),
  };
}

/** Cluster API makes a label's value and a Secret's name of the infra ID. */
export function infraIDProblems(infraID: string = ''): Problem[] {
  const { name } = managerKubeconfig(infraID);
  const taken = [customKubeconfig, ...Object.values(kubeconfigs).map(({ secret }) => secret)];
  return [
    ...problemsAt('spec.infraID', infraID.length > 63 && 'must have at most 63 characters with Cluster API.'),
    ...problemsAt(
      'spec.infraID',
      taken.includes(name) &&
        `would give Cluster API's Secret the name ${name}, which is taken. Choose another.`,
    ),
  ];
}

export function clusterApiParts(
  provider: Provider,
  controlPlane: Pick<ControlPlane, 'spec' | 'inputs' | 'namespace'>,
): ClusterApiParts {
  const { spec, namespace } = controlPlane;
  const tls = secretMount(certificates.clusterApiWebhooks.secret);
  const command = controllerCommand(namespace, tls.path);
  const { flags: ownFlags, mounts = [], ...own } = provider.controller.container(controlPlane);
  const guest = secretMount(kubeconfigs.autoscaler.secret);
  return {
    kubeconfig: managerKubeconfig(spec.infraID),
    manager: {
      image: manager.component,
      command: [...command, ...manager.flags],
      mounts: [tls],
      health: controllerHealth,
      rules: managerRules(provider),
    },
    provider: {
      image: provider.controller.component,
      command: [...command, ...ownFlags],
      ...own,
      mounts: [tls, ...mounts],
      health: controllerHealth,
      rules: providerRules(provider),
    },
    autoscaler: {
      image: autoscaler,
      command: [
        '/cluster-autoscaler',
        ...flags({
          'cloud-provider': 'clusterapi',
          kubeconfig: `${guest.path}/${kubeconfigKey}`,
          // With no --cloud-config, this has it find the Machines as the pod's service account.
          'clusterapi-cloud-config-authoritative': true,
          'node-group-auto-discovery': `clusterapi:namespace=${namespace}`,
          address: `:${autoscalerPort}`,
          // It would need to write ConfigMaps in the hosted cluster.
          'write-status-configmap': false,
        }),
        ...autoscalingFlags(spec.autoscaling),
      ],
      mounts: [guest],
      health: { port: autoscalerPort, live: '/health-check', ready: '/health-check' },
      rules: autoscalerRules(provider),
    },
  };
}

function autoscalingFlags(settings: Partial<HostedClusterSpec['autoscaling']> = {}): string[] {
  const { scaleDown = {}, balancingIgnoredLabels = [] } = settings;
  const seconds = (count: number | undefined): string | undefined =>
    count === undefined ? count : `${count}s`;
  const share = (percent: number | undefined): number | undefined => percent && percent / 100;
  return [
    ...flags({
      'scale-down-enabled': settings.scaling === 'ScaleUpOnly' ? false : undefined,
      'max-nodes-total': settings.maxNodesTotal,
      'max-graceful-termination-sec': settings.maxPodGracePeriod,
      'max-node-provision-time': settings.maxNodeProvisionTime || undefined,
      'expendable-pods-priority-cutoff': settings.podPriorityThreshold,
      expander:
        [...new Set(settings.expanders)].flatMap((name) => expanders.get(name) ?? []).join(',') || undefined,
      'balance-similar-node-groups': true,
      'max-free-difference-ratio': share(settings.maxFreeDifferenceRatioPercent),
      'scale-down-delay-after-add': seconds(scaleDown.delayAfterAddSeconds),
      'scale-down-delay-after-delete': seconds(scaleDown.delayAfterDeleteSeconds),
      'scale-down-delay-after-failure': seconds(scaleDown.delayAfterFailureSeconds),
      'scale-down-unneeded-time': seconds(scaleDown.unneededDurationSeconds),
      'scale-down-utilization-threshold': share(scaleDown.utilizationThresholdPercent),
      // As with our own autoscaler.
      'skip-nodes-with-local-storage': false,
    }),
    // No two pools have the same value of ours.
    ...[labels.nodePool, ...balancingIgnoredLabels].flatMap((label) =>
      flags({ 'balancing-ignore-label': label }),
    ),
  ];
}
