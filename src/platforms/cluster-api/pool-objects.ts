// A pool in Cluster API's terms. Its defaulting webhooks do not run here, so all that they would add is spelled out.
import { group } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { type RepairSettings, rolloutBounds, timeoutMs } from '../../api/pool-management.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { manifest } from '../../kube/resources.ts';
import {
  clusterNameLabel,
  coreGroup,
  type MachineDeployment,
  machineDeployments,
  type MachineHealthCheck,
  machineHealthChecks,
  type MachineTemplate,
  referenceTo,
} from './kinds.ts';
import type { Provider } from './provider.ts';

/** On a Machine, which itself refers only to the copy that was made for it. */
export const templateAnnotation = `${group}/machine-template`;

interface Deployed {
  infraID: string;
  /** The MachineSets and Machines get its labels and annotations. */
  template: MachineTemplate;
  userDataSecret: string;
  /** Of Kubernetes. */
  version: string;
  /** What percentages are taken of. */
  replicas: number;
  /** It scales, but replaces nothing. */
  held: boolean;
  /** What a node will be like, if the pool is autoscaled. */
  autoscaledNode: { labels: Record<string, string>; taints: NodePool['spec']['taints'] } | undefined;
}

function seconds(ms: number): number {
  return Math.min(Math.ceil(ms / 1000), 2 ** 31 - 1);
}

function limit(duration: string | undefined): number {
  return timeoutMs(duration) === Infinity ? 0 : seconds(timeoutMs(duration));
}

function selectorOf({ metadata }: NodePool, infraID: string): { matchLabels: Record<string, string> } {
  return { matchLabels: { [clusterNameLabel]: infraID, [`${coreGroup}/deployment-name`]: metadata.name } };
}

/** Cluster API sees a change of template only as a change of name. */
export function machineTemplate({ kinds }: Provider, pool: NodePool, spec: object): MachineTemplate {
  const name = `${pool.metadata.name}-${contentHash(spec, 8)}`;
  return manifest(kinds.template, { metadata: { name }, spec: { template: { spec } } });
}

/** A provider may name the instance and its host so, and tell it by that name from all others in the account. */
function machineNames({ metadata }: NodePool, infraID: string): string {
  const base = `${infraID}-${metadata.name}`.replaceAll('.', '-').replace(/^\d/, 'm$&');
  return `${base.slice(0, 57)}-{{ .random }}`;
}

export const autoscalerBound = `${coreGroup}/cluster-api-autoscaler-node-group`;

function autoscalerAnnotations({ spec }: NodePool, node: Deployed['autoscaledNode']): Record<string, string> {
  if (!spec.autoScaling || !node) return {};
  const capacity = 'capacity.cluster-autoscaler.kubernetes.io';
  const taints = (node.taints ?? []).map(({ key, value = '', effect }) => `${key}=${value}:${effect}`);
  return {
    [`${autoscalerBound}-min-size`]: String(spec.autoScaling.min),
    [`${autoscalerBound}-max-size`]: String(spec.autoScaling.max),
    // For a pool with no node to go by. The provider puts processors and memory in the template's status.
    [`${capacity}/labels`]: Object.entries(node.labels)
      .map((label) => label.join('='))
      .join(','),
    ...(taints.length > 0 && { [`${capacity}/taints`]: taints.join(',') }),
  };
}

/** It has no `replicas`, so that applying it never undoes what the autoscaler chose. */
export function machineDeployment(pool: NodePool, given: Deployed): MachineDeployment {
  const { infraID, template } = given;
  const { management, nodeDrainTimeout, nodeVolumeDetachTimeout } = pool.spec;
  const selector = selectorOf(pool, infraID);
  return manifest(machineDeployments, {
    metadata: {
      name: pool.metadata.name,
      labels: { [clusterNameLabel]: infraID },
      annotations: autoscalerAnnotations(pool, given.autoscaledNode),
    },
    spec: {
      clusterName: infraID,
      selector,
      paused: given.held,
      machineNaming: { template: machineNames(pool, infraID) },
      rollout: {
        strategy:
          management.replace.strategy === 'OnDelete'
            ? { type: 'OnDelete' }
            : { type: 'RollingUpdate', rollingUpdate: rolloutBounds(pool.spec, given.replicas) },
      },
      template: {
        metadata: {
          labels: { ...template.metadata.labels, ...selector.matchLabels },
          annotations: { ...template.metadata.annotations, [templateAnnotation]: template.metadata.name },
        },
        spec: {
          clusterName: infraID,
          version: `v${given.version}`,
          bootstrap: { dataSecretName: given.userDataSecret },
          infrastructureRef: referenceTo(template, template.metadata.name),
          deletion: {
            nodeDrainTimeoutSeconds: limit(nodeDrainTimeout),
            nodeVolumeDetachTimeoutSeconds: limit(nodeVolumeDetachTimeout),
            // Otherwise an API server that is away would keep a Machine for ever, its instance long gone.
            nodeDeletionTimeoutSeconds: 10,
          },
        },
      },
    },
  });
}

export function machineHealthCheck(
  pool: NodePool,
  infraID: string,
  settings: RepairSettings,
): MachineHealthCheck {
  const timeoutSeconds = seconds(settings.unreadyMs);
  return manifest(machineHealthChecks, {
    metadata: { name: pool.metadata.name, labels: { [clusterNameLabel]: infraID } },
    spec: {
      clusterName: infraID,
      selector: selectorOf(pool, infraID),
      checks: {
        nodeStartupTimeoutSeconds: seconds(settings.startupMs),
        unhealthyNodeConditions: ['False', 'Unknown'].map((status) => ({
          type: 'Ready',
          status,
          timeoutSeconds,
        })),
      },
      remediation: { triggerIf: { unhealthyLessThanOrEqualTo: settings.maxUnhealthy } },
    },
  });
}
