import { isDeepStrictEqual } from 'node:util';
import { stampConditions, type Condition, type Verdict } from '../api/conditions.ts';
import { contentHash } from '../kube/content-hash.ts';
import { isApiError } from '../kube/errors.ts';
import type { Informer } from '../kube/informer.ts';
import type { KubeObject } from '../kube/resources.ts';
import type { Context } from './context.ts';

type Reported = KubeObject & { status?: { conditions?: Condition[] } };

/** A field that is undefined is removed. Conditions of other types belong to other writers, and stay. */
export type Report<T extends Reported> = Partial<Omit<NonNullable<T['status']>, 'conditions'>> & {
  conditions: Verdict[];
};

/** Writes one field manager's share of an object's status, if it has changed. Returns the object as it then is. */
export async function writeStatus<T extends Reported>(
  { client, signal }: Context,
  cache: Informer<T>,
  object: T,
  report: Report<T>,
  fieldManager?: string,
): Promise<T> {
  const { name, namespace, uid, generation } = object.metadata;
  const conditions = stampConditions(report.conditions, object.status?.conditions, generation);
  const status = { ...report, conditions };

  const live = new Map<string, unknown>(Object.entries(object.status ?? {}));
  live.set(
    'conditions',
    conditions.map(({ type }) => object.status?.conditions?.find((each) => each.type === type)),
  );
  if (Object.entries(status).every(([field, value]) => isSameJson(value, live.get(field)))) return object;

  const { apiVersion, kind } = cache.resource;
  // The UID keeps this from landing on a new object of the same name.
  const body = { apiVersion, kind, metadata: { name, namespace, uid }, status };
  try {
    return cache.observe(
      await client.apply(cache.resource, body, { subresource: 'status', fieldManager, signal }),
    );
  } catch (error) {
    if (isApiError(error, 404))
      throw new Error(`${kind} ${namespace}/${name} was deleted meanwhile`, { cause: error });
    throw error;
  }
}

/** The quick comparison tells a field that is undefined from one that is absent. */
function isSameJson(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(a, b) || contentHash([a]) === contentHash([b]);
}

/** Whether its spec or its deletion is newer than all that was reported, as after a time with no operator. */
export function isUnanswered({ metadata, status }: Reported): boolean {
  const isSeen = status?.conditions?.some(
    ({ observedGeneration }) => observedGeneration === metadata.generation,
  );
  return !isSeen || metadata.deletionTimestamp !== undefined;
}

/** For our own kinds, whose generation counts every change to the spec. */
export function differsOnlyInStatus(a: KubeObject, b: KubeObject): boolean {
  return isDeepStrictEqual({ ...a.metadata, resourceVersion: '' }, { ...b.metadata, resourceVersion: '' });
}
