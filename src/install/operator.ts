import { labels, managedBy } from '../api/names.ts';
import { fieldEnv, flags, probes, unprivileged } from '../kube/container.ts';
import {
  clusterRoleBindings,
  clusterRoles,
  type Deployment,
  deployments,
  type KubeObject,
  manifest,
  type Namespace,
  namespaces,
  roleBindings,
  roles,
  serviceAccounts,
} from '../kube/resources.ts';
import { programCommand } from '../release/own-image.ts';
import { operatorClusterRules, operatorNamespaceRules } from './operator-rules.ts';
import { priorityClasses, priorityClassNames } from './priority-classes.ts';

export interface OperatorSettings {
  namespace: string;
  image: string;
  imagePullPolicy: string;
  /** Ranges that the operator may, or may not, dial when a spec names an address in them. */
  allowCIDRs: string[];
  denyCIDRs: string[];
  /** Whether the management cluster gives each pod its user ID, and refuses a pod that chooses one. */
  assignsUserIDs: boolean;
}

const name = 'operator';
const roleName = 'hypershift-operator';
const healthPort = 8081;

const operatorLabels = { [labels.managedBy]: managedBy, 'app.kubernetes.io/name': roleName };

/** Selects every object that is rendered here, and the operator's pods. */
export const operatorSelector = Object.entries(operatorLabels)
  .map(([key, value]) => `${key}=${value}`)
  .join(',');

/** Everything but the CRDs, in the order in which to apply it. */
export function operatorObjects(settings: OperatorSettings): KubeObject[] {
  const classes = priorityClasses().map((each) => ({
    ...each,
    metadata: { ...each.metadata, labels: operatorLabels },
  }));
  return [operatorNamespace(settings), ...classes, ...operatorAccess(settings), operatorDeployment(settings)];
}

function operatorNamespace({ namespace }: OperatorSettings): Namespace {
  const podSecurity = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  return manifest(namespaces, {
    metadata: { name: namespace, labels: { ...operatorLabels, ...podSecurity } },
  });
}

function operatorAccess({ namespace }: OperatorSettings): KubeObject[] {
  const clusterWide = { name: roleName, labels: operatorLabels };
  const local = { ...clusterWide, namespace };
  const subjects = [{ kind: serviceAccounts.kind, name, namespace }];
  const role = { apiGroup: 'rbac.authorization.k8s.io', name: roleName };
  return [
    manifest(serviceAccounts, { metadata: { ...local, name } }),
    manifest(clusterRoles, { metadata: clusterWide, rules: operatorClusterRules }),
    manifest(clusterRoleBindings, {
      metadata: clusterWide,
      roleRef: { ...role, kind: clusterRoles.kind },
      subjects,
    }),
    manifest(roles, { metadata: local, rules: operatorNamespaceRules }),
    manifest(roleBindings, { metadata: local, roleRef: { ...role, kind: roles.kind }, subjects }),
  ];
}

function operatorDeployment(settings: OperatorSettings): Deployment {
  const { namespace, image, imagePullPolicy, allowCIDRs, denyCIDRs } = settings;
  return manifest(deployments, {
    metadata: { name, namespace, labels: operatorLabels },
    spec: {
      replicas: 1,
      selector: { matchLabels: operatorLabels },
      template: {
        metadata: { labels: operatorLabels },
        spec: {
          serviceAccountName: name,
          priorityClassName: priorityClassNames.operator,
          enableServiceLinks: false,
          securityContext: {
            runAsNonRoot: true,
            ...(!settings.assignsUserIDs && { runAsUser: 1001 }),
            seccompProfile: { type: 'RuntimeDefault' },
          },
          containers: [
            {
              name,
              image,
              imagePullPolicy,
              command: programCommand('operator'),
              args: [
                ...flags({ namespace, 'control-plane-operator-image': image, 'health-port': healthPort }),
                ...allowCIDRs.flatMap((cidr) => flags({ 'allow-cidr': cidr })),
                ...denyCIDRs.flatMap((cidr) => flags({ 'deny-cidr': cidr })),
              ],
              env: [fieldEnv('POD_NAME', 'metadata.name')],
              ports: [{ name: 'health', containerPort: healthPort }],
              // On a busy node, requests are shares: less would let the control planes that it starts starve it.
              resources: { requests: { cpu: '200m', memory: '128Mi' } },
              securityContext: unprivileged(),
              terminationMessagePolicy: 'FallbackToLogsOnError',
              ...probes({ port: healthPort, live: '/healthz', ready: '/readyz' }),
            },
          ],
        },
      },
    },
  });
}
