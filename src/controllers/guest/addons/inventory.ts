// Which objects the add-ons have put into a hosted cluster. It is kept in the management cluster, and holds
// only what a manifest named, so nobody in the hosted cluster can add to it.
import * as z from 'zod';
import { ownedBy, type PlacedOwner } from '../../../control-plane/ownership.ts';
import { groupOf } from '../../../kube/discovery.ts';
import { parseJson } from '../../../kube/json.ts';
import { configMaps, type KubeObject, manifest } from '../../../kube/resources.ts';
import type { Context } from '../../context.ts';

const name = 'addon-inventory';
const key = 'objects.json';

const inventorySchema = z.array(
  z.object({
    apiVersion: z.string(),
    kind: z.string(),
    metadata: z.object({ name: z.string(), namespace: z.string().optional() }),
  }),
);

/** The same for an object in every version of its API. */
export function identityOf({ apiVersion, kind, metadata }: KubeObject): string {
  return [groupOf(apiVersion), kind, metadata.namespace, metadata.name].join('/');
}

export function readInventory({ caches }: Context, namespace: string): KubeObject[] {
  const text = caches.configMaps.get({ namespace, name })?.data?.[key];
  return inventorySchema.safeParse(parseJson(text ?? '')).data ?? [];
}

export async function writeInventory(
  { applier, signal }: Context,
  owner: PlacedOwner,
  objects: KubeObject[],
): Promise<void> {
  const data = { [key]: JSON.stringify(inventorySchema.parse(objects)) };
  await applier.apply(ownedBy(owner, manifest(configMaps, { metadata: { name }, data })), signal);
}
