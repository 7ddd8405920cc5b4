import { join } from 'node:path';
import * as z from 'zod';
import { pathIn } from './layout.ts';
import { namesIn, readIfPresent, replaceFile } from './linux/files.ts';

const recordFile = 'machine.json';

const recordSchema = z.object({
  /** Names its folder and its cgroup. Machines of different clusters may have one name, but not one UID. */
  uid: z.uuid(),
  namespace: z.string(),
  name: z.string(),
  address: z.ipv4(),
  /** Its cluster has moved away, so it outlives its Machine. */
  detached: z.boolean().optional(),
});

/** A machine that exists on disk, whether or not its Machine still does. */
export type MachineRecord = z.output<typeof recordSchema>;

export function machineFolder(home: string, uid: string): string {
  return pathIn(home, 'machines', uid);
}

export function readMachineRecords(home: string): MachineRecord[] {
  return namesIn(pathIn(home, 'machines')).flatMap((uid) => {
    const text = readIfPresent(join(machineFolder(home, uid), recordFile));
    return text === undefined ? [] : recordSchema.parse(JSON.parse(text));
  });
}

export function writeMachineRecord(home: string, record: MachineRecord): void {
  replaceFile(join(machineFolder(home, record.uid), recordFile), JSON.stringify(record));
}
