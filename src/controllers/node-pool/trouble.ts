import { findCondition } from '../../api/conditions.ts';
import type { PoolMachine } from '../../api/machine.ts';
import { drainFinalizer } from '../../api/names.ts';

const machinesToName = 3;

function troubleOf(machine: PoolMachine): string | undefined {
  const { name, finalizers = [], deletionTimestamp } = machine.metadata;
  const ready = findCondition(machine, 'Ready');
  if (finalizers.includes(drainFinalizer) && ready?.reason === 'Draining')
    return `Machine ${name} is being drained: ${ready.message}`;
  if (deletionTimestamp && machine.deletionStep)
    return `Machine ${name} is being deleted: ${machine.deletionStep}`;
  if (deletionTimestamp) return `Machine ${name} is being deleted (finalizers: ${finalizers.join(', ')})`;
  return ready?.status === 'True' ? undefined : `Machine ${name}: ${ready?.message ?? 'just created'}`;
}

/** What holds up the first few machines, or nothing. */
export function machineTrouble(machines: PoolMachine[]): string {
  const lines = machines.flatMap((machine) => troubleOf(machine) ?? []).toSorted();
  const more = lines.length > machinesToName ? [`and ${lines.length - machinesToName} more`] : [];
  return [...lines.slice(0, machinesToName), ...more].join('; ');
}
