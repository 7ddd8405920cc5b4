import type { PolicyRule } from 'kubernetes-types/rbac/v1.d.ts';
import { priorityClassNames } from '../api/components.ts';
import { group, labels, managedBy } from '../api/names.ts';
import { inShard, nameInShard, type Shard } from '../api/shard.ts';
import { fieldEnv, flags, probes, unprivileged } from '../kube/container.ts';
import { contentHash } from '../kube/content-hash.ts';
import {
  clusterRoleBindings,
  clusterRoles,
  configMaps,
  type Deployment,
  deployments,
  type KubeObject,
  manifest,
  type Namespace,
  namespaces,
  podDisruptionBudgets,
  roleBindings,
  roles,
  serviceAccounts,
} from '../kube/resources.ts';
import { preferApart } from '../kube/scheduling.ts';
import { selectorText } from '../kube/selector.ts';
import type { RegistryOverride } from '../release/image-rewriting.ts';
import { programCommand } from '../release/own-image.ts';
import { definitionReaderObjects } from './definition-readers.ts';
import { operatorClusterRules, operatorNamespaceRules } from './operator-rules.ts';
import { priorityClasses } from './priority-classes.ts';

export interface OperatorSettings {
  namespace: string;
  shard?: Shard;
  image: string;
  imagePullPolicy: string;
  /** A Secret in `namespace`. */
  pullSecret?: string | undefined;
  replicas: number;
  /** Ranges that the operator may, or may not, dial when a spec names an address in them. */
  allowCIDRs: string[];
  denyCIDRs: string[];
  /** Whether the management cluster gives each pod its user ID, and refuses a pod that chooses one. */
  assignsUserIDs: boolean;
  /** The image of ours for hosted clusters, if it is not the one that the operator runs. */
  controlPlaneOperatorImage?: string | undefined;
  registryOverrides?: RegistryOverride[];
  /** The text of a file of releases. */
  releaseInfo?: string | undefined;
  rolloutBatchSize?: number | undefined;
  rolloutTimeout?: string | undefined;
  sharedRouter?: boolean | undefined;
}

const name = 'operator';
const roleName = 'hypershift-operator';
const healthPort = 8081;
export const releaseFile = { folder: '/etc/hypershift/releases', key: 'releases.yaml' };

export const releaseInfoName = 'release-info';
export const sharedRouterFlag = '--shared-router';

/** `uninstall` deletes what has these, and the CLI takes a Deployment that has them for the operator. */
export const operatorLabels = { [labels.managedBy]: managedBy, 'app.kubernetes.io/name': roleName };

/** Selects every object that is rendered here, and the operator's pods. */
export const operatorSelector = selectorText(operatorLabels);

/** Also finds one that Helm installed, which puts its own name in that label. */
export const anyOperatorSelector = `app.kubernetes.io/name=${roleName},${labels.managedBy} in (${managedBy},Helm)`;

/** Everything but the CRDs, in the order in which to apply it. `platformRules` join the operator's ClusterRole. */
export function operatorObjects(settings: OperatorSettings, platformRules: PolicyRule[]): KubeObject[] {
  const { shard } = settings;
  const classes = priorityClasses().map((each) => ({
    ...each,
    metadata: { ...each.metadata, labels: operatorLabels },
  }));
  const own = [
    ...operatorAccess(settings, platformRules),
    ...definitionReaderObjects(operatorLabels, shard),
    ...releaseInfoMap(settings),
    operatorDeployment(settings),
    operatorBudget(settings),
  ];
  return [
    inShard(shard, operatorNamespace(settings)),
    ...classes,
    ...own.map((each) => inShard(shard, each)),
  ];
}

function releaseInfoMap({ namespace, releaseInfo }: OperatorSettings): KubeObject[] {
  if (releaseInfo === undefined) return [];
  const metadata = { name: releaseInfoName, namespace, labels: operatorLabels };
  return [manifest(configMaps, { metadata, data: { [releaseFile.key]: releaseInfo } })];
}

function operatorNamespace({ namespace }: OperatorSettings): Namespace {
  const podSecurity = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  return manifest(namespaces, {
    metadata: { name: namespace, labels: { ...operatorLabels, ...podSecurity } },
  });
}

function operatorAccess({ namespace, shard }: OperatorSettings, platformRules: PolicyRule[]): KubeObject[] {
  const clusterWide = { name: nameInShard(roleName, shard), labels: operatorLabels };
  const local = { ...clusterWide, namespace };
  const subjects = [{ kind: serviceAccounts.kind, name, namespace }];
  const role = { apiGroup: 'rbac.authorization.k8s.io', name: clusterWide.name };
  return [
    manifest(serviceAccounts, { metadata: { ...local, name } }),
    manifest(clusterRoles, {
      metadata: clusterWide,
      rules: [...operatorClusterRules(shard), ...platformRules],
    }),
    manifest(clusterRoleBindings, {
      metadata: clusterWide,
      roleRef: { ...role, kind: clusterRoles.kind },
      subjects,
    }),
    manifest(roles, { metadata: local, rules: operatorNamespaceRules }),
    manifest(roleBindings, { metadata: local, roleRef: { ...role, kind: roles.kind }, subjects }),
  ];
}

function operatorBudget({ namespace }: OperatorSettings): KubeObject {
  return manifest(podDisruptionBudgets, {
    metadata: { name, namespace, labels: operatorLabels },
    spec: {
      selector: { matchLabels: operatorLabels },
      maxUnavailable: 1,
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
    },
  });
}

function operatorArgs(settings: OperatorSettings): string[] {
  const { namespace, allowCIDRs, denyCIDRs, registryOverrides = [], releaseInfo } = settings;
  return [
    ...flags({
      namespace,
      shard: settings.shard,
      'control-plane-operator-image': settings.controlPlaneOperatorImage,
      'health-port': healthPort,
      'pull-secret': settings.pullSecret,
      'registry-overrides':
        registryOverrides.map(({ source, target }) => `${source}=${target}`).join(',') || undefined,
      'release-info': releaseInfo && `${releaseFile.folder}/${releaseFile.key}`,
      'rollout-batch-size': settings.rolloutBatchSize,
      'rollout-timeout': settings.rolloutTimeout,
    }),
    ...(settings.assignsUserIDs ? ['--assigned-user-ids'] : []),
    ...(settings.sharedRouter ? [sharedRouterFlag] : []),
    ...allowCIDRs.flatMap((cidr) => flags({ 'allow-cidr': cidr })),
    ...denyCIDRs.flatMap((cidr) => flags({ 'deny-cidr': cidr })),
  ];
}

/** An operator without it would take every shard's clusters. */
export const knowsShardsAnnotation = `${group}/knows-shards`;

function operatorDeployment(settings: OperatorSettings): Deployment {
  const { namespace, image, imagePullPolicy, pullSecret, replicas, releaseInfo } = settings;
  return manifest(deployments, {
    metadata: { name, namespace, labels: operatorLabels, annotations: { [knowsShardsAnnotation]: 'true' } },
    spec: {
      replicas,
      selector: { matchLabels: operatorLabels },
      template: {
        metadata: {
          labels: operatorLabels,
          // The operator reads the file as it starts.
          ...(releaseInfo && { annotations: { [`${group}/release-info-hash`]: contentHash(releaseInfo) } }),
        },
        spec: {
          serviceAccountName: name,
          priorityClassName: priorityClassNames.operator,
          enableServiceLinks: false,
          affinity: preferApart({ matchLabels: operatorLabels }),
          ...(pullSecret && { imagePullSecrets: [{ name: pullSecret }] }),
          securityContext: {
            runAsNonRoot: true,
            ...(!settings.assignsUserIDs && { runAsUser: 1001 }),
            seccompProfile: { type: 'RuntimeDefault' },
          },
          ...(releaseInfo && { volumes: [{ name: releaseInfoName, configMap: { name: releaseInfoName } }] }),
          containers: [
            {
              name,
              image,
              imagePullPolicy,
              command: programCommand('operator'),
              args: operatorArgs(settings),
              env: [fieldEnv('POD_NAME', 'metadata.name')],
              ...(releaseInfo && {
                volumeMounts: [{ name: releaseInfoName, mountPath: releaseFile.folder, readOnly: true }],
              }),
              ports: [{ name: 'metrics', containerPort: healthPort }],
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
