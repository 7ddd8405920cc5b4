import type { HostedCluster } from '../api/hosted-cluster.ts';

// The names of backups in a bucket. They say all that a listing shows, so a listing needs no key.

export type Trigger = 'scheduled' | 'manual';

export interface BackupName {
  name: string;
  time: string;
  trigger: Trigger;
  /** The start of the cluster's ID. It tells a cluster from an earlier one of the same name. */
  cluster: string;
}

const pattern = /^(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\dZ)-(scheduled|manual)-([\da-f]{8})\.backup$/;

function shortID({ spec }: HostedCluster): string {
  return (spec.clusterID ?? '').slice(0, 8).toLowerCase();
}

export function backupName(cluster: HostedCluster, time: string, trigger: Trigger): string {
  return `${time.replaceAll(/[-:]/g, '')}-${trigger}-${shortID(cluster)}.backup`;
}

export function parseBackupName(name: string): BackupName | undefined {
  const [, year, month, dayAndHour, minute, second, trigger, cluster] = pattern.exec(name) ?? [];
  if (!cluster) return undefined;
  const time = `${year}-${month}-${dayAndHour}:${minute}:${second}`;
  return { name, time, trigger: trigger === 'manual' ? 'manual' : 'scheduled', cluster };
}

/** The scheduled backups that `written` makes surplus. It is never among them, whatever the others' times claim. */
export function surplus(all: BackupName[], written: string, retention: number): BackupName[] {
  const { cluster } = parseBackupName(written) ?? {};
  return all
    .filter((each) => each.trigger === 'scheduled' && each.cluster === cluster && each.name !== written)
    .toSorted((a, b) => b.time.localeCompare(a.time))
    .slice(retention - 1);
}
