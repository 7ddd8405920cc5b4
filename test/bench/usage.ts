// What processes use, as the kernel counts it.
import { readdirSync, readFileSync } from 'node:fs';

const ticksPerSecond = 100;

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has ended.
    return '';
  }
}

function mebibytes(pid: number, file: string, field: string): number {
  return Number(new RegExp(`^${field}:\\s+(\\d+) kB`, 'm').exec(read(pid, file))?.[1] ?? 0) / 1024;
}

/** Shared pages count in proportion. */
export const pssOf = (pid: number): number => mebibytes(pid, 'smaps_rollup', 'Pss');
/** Without the programs' own files, which all the control planes of a node share. */
export const unsharedOf = (pid: number): number => mebibytes(pid, 'smaps_rollup', 'Pss_Anon');
export const rssOf = (pid: number): number => mebibytes(pid, 'smaps_rollup', 'Rss');
export const peakOf = (pid: number): number => mebibytes(pid, 'status', 'VmHWM');

export function cpuSecondsOf(pid: number): number {
  const [user, system] = read(pid, 'stat').replace(/.*\) /s, '').split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / ticksPerSecond;
}

export function sum<T>(items: T[], measure: (item: T) => number): number {
  return items.reduce((total, item) => total + measure(item), 0);
}

/** The processes of pods' containers, each with the name of its container. The pause processes are not among them. */
export function processesOf(podUIDs: string[]): { pid: number; container: string }[] {
  return readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .flatMap((pid) => {
      const [, uid, container] =
        /\/pods\/([-\w]+)\/containers\/([-\w]+)\/\w+ \/dev\/termination-log/.exec(read(pid, 'mountinfo')) ??
        [];
      return podUIDs.includes(uid) ? { pid, container } : [];
    });
}
