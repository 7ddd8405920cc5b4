import { priorityClassNames } from '../api/components.ts';
import { annotations, labels, managedBy } from '../api/names.ts';
import { contentHash } from '../kube/content-hash.ts';
import { type Deployment, deployments, manifest } from '../kube/resources.ts';
import { preferApart } from '../kube/scheduling.ts';
import type { ContainerSpec } from './component.ts';
import { renderContainer } from './container.ts';
import type { Management } from './management.ts';

// The pods that serve all clusters at once: the shared router and the activator.

export function fleetLabels(component: string): Record<string, string> {
  return { [labels.managedBy]: managedBy, [labels.component]: component };
}

interface Input {
  replicas: number;
  /** What it mounts. A change restarts it. */
  config: unknown;
  pullSecrets?: string[] | undefined;
  management: Management;
}

export function fleetDeployment(
  container: ContainerSpec,
  { replicas, config, pullSecrets, management }: Input,
): Deployment {
  const { name, stopDelaySeconds = 0 } = container;
  const selector = { matchLabels: fleetLabels(name) };
  return manifest(deployments, {
    metadata: { name },
    spec: {
      replicas,
      selector,
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
      template: {
        metadata: {
          labels: fleetLabels(name),
          annotations: { [annotations.configHash]: contentHash(config) },
        },
        spec: {
          affinity: preferApart(selector),
          priorityClassName: priorityClassNames.apiCritical,
          automountServiceAccountToken: false,
          enableServiceLinks: false,
          ...(pullSecrets && { imagePullSecrets: pullSecrets.map((each) => ({ name: each })) }),
          securityContext: {
            runAsNonRoot: true,
            ...(!management.assignsUserIDs && { runAsUser: 1001, fsGroup: 1001 }),
            seccompProfile: { type: 'RuntimeDefault' },
          },
          terminationGracePeriodSeconds: stopDelaySeconds + 5,
          containers: [renderContainer(name, container, {})],
          volumes: container.mounts.map((mount) => ({ name: mount.name, ...mount.source })),
        },
      },
    },
  });
}
