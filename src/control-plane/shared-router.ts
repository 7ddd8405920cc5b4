// The router that a whole fleet can share, in a namespace of its own.
import { labels, sharedRouterNamespace } from '../api/names.ts';
import { type KubeObject, manifest, type Secret, services } from '../kube/resources.ts';
import { routerPorts } from '../router/haproxy-config.ts';
import type { Table } from '../router/table.ts';
import { activatorName } from './activator.ts';
import { podsOf } from './component.ts';
import { routerParts, tableConfigMap } from './components/router.ts';
import { fleetDeployment, fleetLabels } from './fleet-deployment.ts';
import type { Management } from './management.ts';
import { monitoring, namespaceNamed, policy, tcp } from './network-policies.ts';
import { cloudAnnotations } from './published-objects.ts';
import { routerPort } from './publishing.ts';
import { disruptionBudget } from './render.ts';

const name = 'router';
const replicas = 2;
const podLabels = fleetLabels(name);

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
          { from: [monitoring], ports: tcp(routerPorts.health) },
        ],
        egress: [
          {
            to: [
              { namespaceSelector: { matchLabels: { [labels.controlPlane]: 'true' } } },
              { ...namespaceNamed(management.operatorNamespace), podSelector: podsOf(activatorName) },
            ],
          },
        ],
      },
    ),
    admin,
    configMap,
    tableConfigMap(table),
    disruptionBudget(name, replicas),
    fleetDeployment(
      // A cloud's load balancer takes this long to notice that a node no longer has a router.
      { ...container, stopDelaySeconds: 30, requests: { cpu: '100m', memory: '128Mi' } },
      { replicas, config: [configMap.data, admin.data], management },
    ),
  ];
  return objects.map((object) => ({
    ...object,
    metadata: { ...object.metadata, namespace: sharedRouterNamespace, labels: podLabels },
  }));
}
