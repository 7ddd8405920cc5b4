// The router that a whole fleet can share, in a namespace of its own.
import { priorityClassNames } from '../api/components.ts';
import { annotations, labels, managedBy, sharedRouterNamespace } from '../api/names.ts';
import { contentHash } from '../kube/content-hash.ts';
import {
  deployments,
  manifest,
  services,
  type Deployment,
  type KubeObject,
  type Secret,
} from '../kube/resources.ts';
import { routerPorts } from '../router/haproxy-config.ts';
import type { Table } from '../router/table.ts';
import type { ContainerSpec } from './component.ts';
import { routerParts, tableConfigMap } from './components/router.ts';
import { renderContainer } from './container.ts';
import type { Management } from './management.ts';
import { namespaceNamed, policy, tcp } from './network-policies.ts';
import { cloudAnnotations } from './published-objects.ts';
import { routerPort } from './publishing.ts';
import { disruptionBudget } from './render.ts';

const name = 'router';
const replicas = 2;
const podLabels = { [labels.managedBy]: managedBy, [labels.component]: name };

export const sharedRouter = { namespace: sharedRouterNamespace, name };

interface Input {
  image: string;
  management: Management;
  admin: Secret;
  table: Table;
}

export function sharedRouterObjects({ image, management, admin, table }: Input): KubeObject[] {
  const { container, configMap } = routerParts(image, { total: 100_000, perService: 10_000 });
  const objects = [
    manifest(services, {
      metadata: { name, annotations: cloudAnnotations.public },
      spec: {
        type: 'LoadBalancer',
        // Otherwise every client would seem to be a node, and no cluster could limit who reaches it.
        externalTrafficPolicy: 'Local',
        selector: podLabels,
        ports: [{ name: 'https', protocol: 'TCP', port: routerPort, targetPort: 'public' }],
      },
    }),
    policy(
      name,
      {},
      {
        ingress: [
          { ports: tcp(routerPorts.public) },
          { from: [namespaceNamed(management.operatorNamespace)] },
        ],
        egress: [{ to: [{ namespaceSelector: { matchLabels: { [labels.controlPlane]: 'true' } } }] }],
      },
    ),
    admin,
    configMap,
    tableConfigMap(table),
    disruptionBudget(name, replicas),
    deployment(container, contentHash([configMap.data, admin.data]), management),
  ];
  return objects.map((object) => ({
    ...object,
    metadata: { ...object.metadata, namespace: sharedRouterNamespace, labels: podLabels },
  }));
}

function deployment(
  container: ContainerSpec,
  configHash: string,
  { assignsUserIDs }: Management,
): Deployment {
  const selector = { matchLabels: podLabels };
  const apart = ['topology.kubernetes.io/zone', 'kubernetes.io/hostname'].map((topologyKey) => ({
    weight: 100,
    podAffinityTerm: { topologyKey, labelSelector: selector },
  }));
  const resources = { requests: { cpu: '100m', memory: '128Mi' } };
  return manifest(deployments, {
    metadata: { name },
    spec: {
      replicas,
      selector,
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
      template: {
        metadata: { labels: podLabels, annotations: { [annotations.configHash]: configHash } },
        spec: {
          affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: apart } },
          priorityClassName: priorityClassNames.apiCritical,
          automountServiceAccountToken: false,
          enableServiceLinks: false,
          securityContext: {
            runAsNonRoot: true,
            ...(!assignsUserIDs && { runAsUser: 1001, fsGroup: 1001 }),
            seccompProfile: { type: 'RuntimeDefault' },
          },
          // A cloud's load balancer takes this long to notice that a node no longer has a router.
          terminationGracePeriodSeconds: 35,
          containers: [renderContainer(name, { ...container, stopDelaySeconds: 30 }, { resources })],
          volumes: container.mounts.map((mount) => ({ name: mount.name, ...mount.source })),
        },
      },
    },
  });
}
