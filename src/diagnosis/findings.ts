// Which conditions are worth a line: most are as they should be, and not all of those are True.
import type { Condition } from '../api/conditions.ts';

/** False is their normal state, and True is work under way. */
const activities = /^(Progressing|Rotating|Updating.*|EtcdRecoveryActive|Asleep)$/;
/** These only describe. */
const features = /Enabled$/;
/** Reasons that say a cluster was told to wait, or has something to tell although nothing is wrong. */
const remarks = [
  'ReconciliationPaused',
  'Blocked',
  'DataLeftInPlace',
  'Refused',
  'ReadOnlyDeploy',
  'WritePromote',
  'Migrating',
  'FallingAsleep',
  'WakingUp',
  'KeptAwake',
  'Restoring',
  'Leaving',
  'Detached',
];
/** Reasons for False that follow from sleep. */
const resting = ['Asleep', 'Stopped'];
/** Reasons for Unknown that another condition already explains. */
const echoes = ['WaitingForAvailable', 'StatusUnknown', 'NoWorkerNodesAvailable', 'Held'];

export function isProblem({ type, status, reason }: Condition): boolean {
  if (type === 'Asleep') return reason === 'NoActivator';
  if (resting.includes(reason)) return false;
  if (type === 'UpdateManagementEnabled') return status === 'False';
  if (type === 'AutoscalingEnabled') return status === 'False' && reason !== 'AsExpected';
  if (activities.test(type) || features.test(type) || remarks.includes(reason)) return false;
  if (type === 'OperatorUpToDate') return status === 'False' && /Failed|Skipped/.test(reason);
  return status === (type === 'Degraded' ? 'True' : 'False');
}

export function isNote(condition: Condition): boolean {
  const { type, status, reason } = condition;
  if (isProblem(condition) || features.test(type) || resting.includes(reason)) return false;
  if (status === 'Unknown') return !echoes.includes(reason);
  const usual = activities.test(type) || type === 'Degraded' ? 'False' : 'True';
  return status !== usual || remarks.includes(reason);
}
