import * as z from 'zod';
import { nodePools } from '../api/node-pool.ts';
import { type Management, requirePool } from '../cli/management-cluster.ts';
import type { ObjectRef } from '../kube/resources.ts';

/** Runs a command of the CLI, and gives its output. So the console checks, refuses and cleans up just as that does. */
export type RunCommand = (args: string[], files?: Record<string, string>) => Promise<string>;

const newCluster = z.strictObject({
  platform: z.enum(['local', 'none']),
  release: z.string(),
  nodes: z.int().min(0),
  highlyAvailable: z.boolean(),
  machineCIDR: z.string(),
  pullSecret: z.string(),
});
const newSize = z.strictObject({ pool: z.string(), replicas: z.int().min(0).max(5000) });

export type Action = (cluster: ObjectRef, body: unknown) => Promise<string>;

export function clusterActions(management: Management, run: RunCommand): Map<string, Action> {
  const named = ({ name, namespace }: ObjectRef): string[] => [`--name=${name}`, `--namespace=${namespace}`];
  const command =
    (...words: string[]): Action =>
    (cluster) =>
      run([...words, ...named(cluster)]);
  const actions: Record<string, Action> = {
    sleep: command('sleep', 'cluster'),
    wake: command('wake', 'cluster'),
    delete: command('destroy', 'cluster', '--cluster-grace-period=0'),
    kubeconfig: command('create', 'kubeconfig'),
    backups: command('backup', 'list', '--output=json'),
    create: (cluster, body) => {
      const { platform, release, nodes, highlyAvailable, machineCIDR, pullSecret } = parsed(newCluster, body);
      const settings = [
        `--release-image=${release}`,
        `--node-pool-replicas=${nodes}`,
        ...(highlyAvailable ? ['--control-plane-availability-policy=HighlyAvailable'] : []),
        ...(machineCIDR ? [`--machine-cidr=${machineCIDR}`] : []),
      ];
      return run(
        ['create', 'cluster', platform, ...named(cluster), ...settings],
        pullSecret ? { 'pull-secret': pullSecret } : {},
      );
    },
    scale: (cluster, body) => scale(management, cluster, parsed(newSize, body)),
  };
  // A request names the verb, and must not reach what an object inherits.
  return new Map(Object.entries(actions));
}

function parsed<T>(schema: z.ZodType<T>, body: unknown): T {
  const { data, error } = schema.safeParse(body);
  if (error)
    throw new Error(
      error.issues.map(({ path, message }) => `${path.join('.') || 'the request'}: ${message}`).join('; '),
    );
  return data;
}

async function scale(
  management: Management,
  cluster: ObjectRef,
  { pool: name, replicas }: z.output<typeof newSize>,
): Promise<string> {
  const { client, signal } = management;
  const { metadata, spec } = await requirePool(
    management,
    { namespace: cluster.namespace, name },
    cluster.name,
  );
  if (spec.autoScaling)
    throw new Error(`the autoscaler sets the size of ${name}. Change spec.autoScaling instead`);
  await client.patch(nodePools, metadata, { spec: { replicas } }, { signal });
  return `Scaled ${name} to ${replicas}.`;
}
