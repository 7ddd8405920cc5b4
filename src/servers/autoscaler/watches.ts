import type { NodeSelectorTerm } from 'kubernetes-types/core/v1.d.ts';
import { machines } from '../../api/machine.ts';
import { annotations } from '../../api/names.ts';
import { nodeGroups, type NodeGroup } from '../../api/node-group.ts';
import type { Client } from '../../kube/client.ts';
import { Informer } from '../../kube/informer.ts';
import type { Logger } from '../../kube/log.ts';
import * as kinds from '../../kube/resources.ts';
import { schedulingFacts } from '../../kube/scheduling.ts';
import { scaleDownDisabled } from './scale-down.ts';
import { workloadOf, type Workload } from './workload.ts';
import type { Snapshot } from './world.ts';

export interface Connections {
  management: Client;
  guest: Client;
  /** Of the control plane. */
  namespace: string;
  log: Logger;
  signal: AbortSignal;
}

export interface Watches {
  groups: Informer<NodeGroup>;
  all: Pick<Informer, 'synced' | 'lastError' | 'onChange' | 'onSync'>[];
  snapshot: () => Snapshot;
}

type TrimmedPod = kinds.Pod & { workload?: Workload };

function trimPod(pod: TrimmedPod): TrimmedPod {
  const workload = workloadOf(pod);
  return { apiVersion: pod.apiVersion, kind: pod.kind, metadata: workload.metadata, workload };
}

function trimNode(node: kinds.Node): kinds.Node {
  const { metadata, status, ...facts } = schedulingFacts(node);
  const notes = Object.entries(node.metadata.annotations ?? {}).filter(
    ([key]) => key === scaleDownDisabled || key === annotations.poolLabels,
  );
  return {
    ...facts,
    metadata: { ...metadata, annotations: Object.fromEntries(notes) },
    status: { ...status, allocatable: node.status?.allocatable },
  };
}

export function startWatches({ management, guest, namespace, log, signal }: Connections): Watches {
  const common = { log, signal };
  const watches = {
    groups: new Informer(management, nodeGroups, { ...common, namespace }),
    machines: new Informer(management, machines, { ...common, namespace }),
    nodes: new Informer(guest, kinds.nodes, { ...common, transform: trimNode }),
    pods: new Informer<TrimmedPod>(guest, kinds.pods, {
      ...common,
      fieldSelector: 'status.phase!=Succeeded,status.phase!=Failed',
      transform: trimPod,
    }),
    budgets: new Informer(guest, kinds.podDisruptionBudgets, common),
    claims: new Informer(guest, kinds.persistentVolumeClaims, common),
    volumes: new Informer(guest, kinds.persistentVolumes, common),
  };

  const withVolumes = (pod: Workload): Workload => {
    const volumeTerms = pod.claims.flatMap((name): NodeSelectorTerm[][] => {
      const claim = watches.claims.get({ namespace: pod.metadata.namespace, name });
      if (!claim) return [[]];
      const terms = watches.volumes.get({ name: claim.spec?.volumeName ?? '' })?.spec?.nodeAffinity?.required;
      return terms ? [terms.nodeSelectorTerms] : [];
    });
    return volumeTerms.length > 0 ? { ...pod, volumeTerms } : pod;
  };
  return {
    groups: watches.groups,
    all: Object.values(watches),
    snapshot: () => ({
      now: Date.now(),
      groups: watches.groups.list().filter(({ spec }) => !spec.held),
      machines: watches.machines.list(),
      nodes: watches.nodes.list(),
      pods: watches.pods.list().flatMap(({ workload }) => (workload ? withVolumes(workload) : [])),
      budgets: watches.budgets.list(),
    }),
  };
}
