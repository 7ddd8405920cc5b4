import { isTrue } from '../../api/conditions.ts';
import type { Machine } from '../../api/machine.ts';
import { controlPlaneNamespace } from '../../api/names.ts';
import { podsOfComponent } from '../../diagnosis/diagnose.ts';
import { machinePhase, podPhase } from '../../diagnosis/phases.ts';
import type { Scene } from '../../diagnosis/scene.ts';
import { isServing } from '../../kube/readiness.ts';
import type { Pod } from '../../kube/resources.ts';
import type { ClusterSummary } from './summary.ts';
import { type Branch, drawTree } from './tree.ts';

/** A large pool would bury the rest. Those that are not Ready come first. */
const maxMachines = 10;

const mark = (isWell: boolean, isResting = false): string => (isWell ? '✓' : isResting ? '-' : '✗');

export function clusterTree(summary: ClusterSummary, scene: Scene): string[] {
  const { available, asleep, components, nodePools } = summary;
  const controlPlane: Branch = {
    cells: [`${mark(available, asleep)} control plane`, `namespace ${controlPlaneNamespace(summary)}`],
    children: components.map(({ name, ready, message = ready ? 'ready' : '' }) => ({
      cells: [`${mark(ready, asleep)} ${name}`, message],
      children: podsOfComponent(scene, name).map(podBranch),
    })),
  };
  const pools = nodePools.map(({ name, replicas, readyReplicas, version }) => ({
    cells: [
      `${mark(readyReplicas >= replicas, asleep)} node pool ${name}`,
      [`${readyReplicas}/${replicas} nodes`, version].filter(Boolean).join(', '),
    ],
    children: machineBranches(scene.machines?.filter(({ spec }) => spec.nodePoolName === name) ?? []),
  }));
  return [`${summary.namespace}/${summary.name}`, ...drawTree([controlPlane, ...pools])];
}

function podBranch(pod: Pod): Branch {
  const node = pod.spec?.nodeName;
  return {
    cells: [
      `${mark(isServing(pod))} pod ${pod.metadata.name}`,
      `${podPhase(pod)}${node ? `, on ${node}` : ''}`,
    ],
  };
}

function machineBranches(all: Machine[]): Branch[] {
  const shown = all
    .toSorted((a, b) => Number(isTrue(a, 'Ready')) - Number(isTrue(b, 'Ready')))
    .slice(0, maxMachines);
  return [
    ...shown.map((machine) => ({
      cells: [`${mark(isTrue(machine, 'Ready'))} machine ${machine.metadata.name}`, machinePhase(machine)],
    })),
    ...(all.length > shown.length ? [{ cells: [`and ${all.length - shown.length} more`] }] : []),
  ];
}
