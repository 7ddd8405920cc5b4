import { autoscaling } from '../../api/spec/autoscaling.ts';
import { durationMs } from '../../kube/duration.ts';

export interface Settings {
  scalesDown: boolean;
  maxNodesTotal: number;
  provisionMs: number;
  leastPriority: number;
  /** Whether, of the pools that would do, it takes the one that would be left with the least unused. */
  leastWaste: boolean;
  afterAddMs: number;
  afterDeleteMs: number;
  afterFailureMs: number;
  unneededMs: number;
  utilizationThreshold: number;
}

/** From a cluster's `spec.autoscaling`, with the defaults of Kubernetes' cluster-autoscaler. */
export function settingsOf(value: unknown): Settings {
  const spec = autoscaling.parse(value);
  const { scaleDown = {}, expanders = [] } = spec;
  return {
    scalesDown: spec.scaling !== 'ScaleUpOnly',
    maxNodesTotal: spec.maxNodesTotal || Infinity,
    provisionMs: durationMs(spec.maxNodeProvisionTime ?? '') || 15 * 60_000,
    leastPriority: spec.podPriorityThreshold ?? -10,
    leastWaste: expanders.find((name) => name !== 'Priority') !== 'Random',
    afterAddMs: (scaleDown.delayAfterAddSeconds ?? 600) * 1000,
    afterDeleteMs: (scaleDown.delayAfterDeleteSeconds ?? 0) * 1000,
    afterFailureMs: (scaleDown.delayAfterFailureSeconds ?? 180) * 1000,
    unneededMs: (scaleDown.unneededDurationSeconds ?? 600) * 1000,
    utilizationThreshold: (scaleDown.utilizationThresholdPercent ?? 50) / 100,
  };
}
