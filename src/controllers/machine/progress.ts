import { findCondition, isTrue, no, yes, type Verdict } from '../../api/conditions.ts';
import { machineStages, type Machine, type MachineStage } from '../../api/machine.ts';
import { isReady } from '../../kube/readiness.ts';
import type { Node } from '../../kube/resources.ts';
import { isNodeOf } from './node-match.ts';

export interface Signs {
  node: Node | undefined;
  /** When the Ignition server last served a machine of this name. */
  fetchedAt: string | undefined;
  hasRequested: boolean;
}

const waitingAfter: Record<Exclude<MachineStage, 'Pending'>, string> = {
  Launched: 'it is launched, but has not fetched its Ignition config',
  IgnitionFetched: 'it has fetched its Ignition config, but its kubelet has not asked for a certificate',
  CertificateRequested: 'its kubelet has asked for a certificate, but its node has not joined',
  Ready: 'its node has been deleted',
};

/** The signs of a stage pass, so one that was reached is kept. */
export function stageOf(machine: Machine, { node, fetchedAt, hasRequested }: Signs): MachineStage {
  const { status } = machine;
  const reached: Record<MachineStage, unknown> = {
    Pending: true,
    Launched: isTrue(machine, 'Provisioned'),
    IgnitionFetched: fetchedAt,
    CertificateRequested: hasRequested || node,
    Ready: isReady(node),
  };
  return machineStages.findLast((stage) => reached[stage] || status?.stage === stage) ?? 'Pending';
}

/** `node` is the one with its name. */
export function readiness(machine: Machine, node: Node | undefined, stage: MachineStage): Verdict {
  const provisioned = findCondition(machine, 'Provisioned');
  if (node && isNodeOf(machine, node)) {
    const cause = provisioned?.status === 'False' && provisioned.message ? `: ${provisioned.message}` : '';
    return isReady(node) ? yes('Ready') : no('Ready', 'NodeNotReady', `its node is not Ready${cause}`);
  }
  if (node && provisioned?.status === 'True')
    return no('Ready', 'NodeNameTaken', 'the node with its name has another provider ID');
  if (provisioned?.status === 'True' && stage !== 'Pending')
    return no('Ready', 'WaitingForNode', waitingAfter[stage]);
  return no(
    'Ready',
    'WaitingForProvider',
    provisioned?.message || `waiting for the ${machine.spec.platform.type} platform's provider`,
  );
}
