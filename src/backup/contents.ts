import * as z from 'zod';
import { inheritance } from '../api/control-plane-status.ts';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import { machines } from '../api/machine.ts';
import { nodeGroups } from '../api/node-group.ts';
import type { NodePool } from '../api/node-pool.ts';
import { configMaps, type KubeObject, type Resource, secrets } from '../kube/resources.ts';
import { clusterApiKinds } from '../platforms/cluster-api/providers.ts';

// All that a backup holds besides etcd's data. This is a stored format: a field may be added, but only as optional.

export type Holder = KubeObject & {
  type?: string;
  data?: Record<string, string>;
  binaryData?: Record<string, string>;
};
export type Machinery = KubeObject & { status?: object | undefined };

const kubeObject = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.object({ name: z.string() }),
});

/** The API server that takes it back judges the rest. */
function objectOf<T extends KubeObject>(): z.ZodType<T> {
  return z.custom<T>((value) => kubeObject.safeParse(value).success);
}

export const contents = z.object({
  takenAt: z.iso.datetime(),
  /** etcd's revision just before the snapshot. Absent where etcd is external, and so is the snapshot. */
  revision: z.int().optional(),
  cluster: objectOf<HostedCluster>(),
  record: inheritance,
  pools: z.array(objectOf<NodePool>()),
  /** The Secrets and ConfigMaps that their specs refer to. */
  referenced: z.array(objectOf<Holder>()),
  /** The Secrets and ConfigMaps of the control plane's namespace: keys, certificates, tokens and pinned releases. */
  controlPlane: z.array(objectOf<Holder>()),
  /** Objects of the kinds of `machineryKinds`, in that order. */
  machinery: z.array(objectOf<Machinery>()),
});

export type Contents = z.output<typeof contents>;

/** Owners come before what they own. */
export function machineryKinds(cluster: HostedCluster): Resource<Machinery>[] {
  return [machines, nodeGroups, ...clusterApiKinds(cluster)];
}

export function holderKind({ kind }: { kind: string }): Resource<Holder> {
  return kind === secrets.kind ? secrets : configMaps;
}
