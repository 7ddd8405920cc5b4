import type { Informer } from '../../../kube/informer.ts';
import type { KubeObject } from '../../../kube/resources.ts';
import type * as kinds from '../../../platforms/cluster-api/kinds.ts';
import type { Watched } from '../../cluster-api-watches.ts';
import type { Context } from '../../context.ts';
import { poolKeyOf } from '../../lookup.ts';
import type { Scope } from '../back-end.ts';

interface PoolObjects {
  deployments: kinds.MachineDeployment[];
  sets: kinds.MachineSet[];
  machines: kinds.CapiMachine[];
  healthChecks: kinds.MachineHealthCheck[];
  templates: kinds.MachineTemplate[];
}

export function objectsOf({ caches }: Watched, { poolKey, namespace }: Scope): PoolObjects {
  const own = <T extends KubeObject>(cache: Informer<T>): T[] =>
    cache.list(namespace).filter((object) => poolKeyOf(object) === poolKey);
  return {
    deployments: own(caches.deployments),
    sets: own(caches.sets),
    machines: own(caches.machines),
    healthChecks: own(caches.healthChecks),
    templates: own(caches.templates),
  };
}

/** All that a machine could still be made from. The manager deletes an old MachineSet once it is empty. */
export function templatesOf({ deployments, sets }: PoolObjects): kinds.MachineSpec[] {
  return [...deployments, ...sets].map(({ spec }) => spec.template.spec);
}

export async function deleteEach<T extends KubeObject>(
  { client, signal }: Context,
  cache: Informer<T>,
  objects: T[],
): Promise<void> {
  for (const { metadata } of objects)
    if (!metadata.deletionTimestamp)
      await client.delete(cache.resource, metadata, { uid: metadata.uid, signal });
}
