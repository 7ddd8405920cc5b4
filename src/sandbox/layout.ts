import { join } from 'node:path';

/** Everything that a sandbox keeps in its home. `dev down` deletes these and nothing else, the state last. */
const entries = {
  kubeconfig: 'kubeconfig',
  /** For hosted clusters' kubeconfigs, which are of no use once the sandbox has gone. */
  kubeconfigs: 'kubeconfigs',
  /** Names for the sandbox's resolver, in the format of /etc/hosts. */
  hosts: 'hosts',
  bin: 'bin',
  logs: 'logs',
  /** Made afresh by each daemon. */
  run: 'run',
  keys: 'keys.json',
  etcd: 'etcd',
  registry: 'registry',
  nodes: 'nodes',
  machines: 'machines',
  state: 'sandbox.json',
} as const;

export type Entry = keyof typeof entries;

export function pathIn(home: string, entry: Entry, ...below: string[]): string {
  return join(home, entries[entry], ...below);
}

/** With the files that `replaceFile` leaves if it is interrupted. */
export function ownedPaths(home: string): string[] {
  return Object.values(entries).flatMap((name) => [join(home, `${name}.new`), join(home, name)]);
}
