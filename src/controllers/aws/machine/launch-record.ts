// A Machine notes each launch before EC2 is asked, so that one whose reply was lost is not forgotten.
import { type Machine, machines } from '../../../api/machine.ts';
import { group } from '../../../api/names.ts';
import type { Context } from '../../context.ts';

export const instanceFinalizer = `${group}/aws-instance`;

const keys = { at: `${group}/aws-launched-at`, subnet: `${group}/aws-subnet` };

/** How long EC2 may take to list a new instance. */
const listingDelayMs = 5 * 60_000;

export interface LaunchRecord {
  at: string;
  /** A client token holds only within one zone, so every attempt must go to the same. */
  subnet: string;
}

export function launchRecordOf({ metadata: { annotations = {} } }: Machine): LaunchRecord | undefined {
  const [at, subnet] = [annotations[keys.at], annotations[keys.subnet]];
  return at && subnet ? { at, subnet } : undefined;
}

/** Whether an instance that EC2 does not list could still appear. */
export function isRecent(machine: Machine): boolean {
  return Date.now() - Date.parse(launchRecordOf(machine)?.at ?? '') < listingDelayMs;
}

export function mayHaveInstance(machine: Machine): boolean {
  return launchRecordOf(machine) !== undefined || machine.status?.providerID !== undefined;
}

export async function recordLaunch(
  { caches, client, signal }: Context,
  { metadata }: Machine,
  record: LaunchRecord | undefined,
): Promise<Machine> {
  const annotations = { [keys.at]: record?.at ?? null, [keys.subnet]: record?.subnet ?? null };
  const patch = { metadata: { uid: metadata.uid, annotations } };
  return caches.machines.observe(await client.patch(machines, metadata, patch, { signal }));
}
