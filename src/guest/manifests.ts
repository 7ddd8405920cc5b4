// Reads the objects of any kind that a user or a release supplies as YAML.
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as z from 'zod';
import { messageOf } from '../kube/errors.ts';
import { isRecord, sizeOf } from '../kube/json.ts';
import { clusterRoles, isKind, type KubeObject, secrets } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import { sharedThreadTokens, yamlDocuments } from '../kube/yaml.ts';

/** For all of one cluster's manifests together. Each kind costs a watch. */
export const manifestLimits = { bytes: 4 << 20, objects: 1000, kinds: 50 };

export interface ManifestFile {
  /** How messages name it. */
  origin: string;
  text: string;
}

export interface Manifest {
  origin: string;
  object: KubeObject;
}

export type Reading = { manifests: Manifest[] } | { problem: string };

const quoted = z.string('must be text; put it in quotes');
const textMap = z.record(z.string(), quoted, 'must be a mapping').nullish();
const word = (pattern: RegExp, rule: string): z.ZodString =>
  z
    .string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text; put it in quotes') })
    .regex(pattern, rule);

const manifestSchema = z.looseObject(
  {
    apiVersion: word(/^([a-z\d][-a-z\d.]{0,252}\/)?[a-z][-a-z\d]{0,62}$/, 'must be like v1 or apps/v1'),
    kind: word(/^[A-Za-z][-A-Za-z\d]{0,62}$/, 'must be one word, such as DaemonSet'),
    metadata: z.looseObject(
      {
        name: word(/^(?!\.\.?$)[^/%]{1,253}$/, 'must have 1 to 253 characters, and no "/" or "%"'),
        namespace: word(/^[-a-z\d]{0,63}$/, "must be a namespace's name").nullish(),
        labels: textMap,
        annotations: textMap,
      },
      'is missing',
    ),
  },
  'is not a mapping with apiVersion, kind and metadata',
);
const secretSchema = z.object({ data: textMap, stringData: textMap });

/** What the server writes, and `kubectl get -o yaml` prints. */
const serverFields = [
  'creationTimestamp',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid',
];

/** All of the objects or none, since an object that was left out would be pruned. A problem quotes no value. */
export async function readManifests(files: ManifestFile[], signal?: AbortSignal): Promise<Reading> {
  const { bytes, objects, kinds } = manifestLimits;
  const tooLarge = { problem: `The manifests are larger than the limit of ${bytes >> 20} MiB in all.` };
  if (files.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) > bytes) return tooLarge;

  const manifests: Manifest[] = [];
  let expanded = 0;
  for (const file of files) {
    try {
      for (const { value, place } of entriesOf(file.text)) {
        // Aliases can make a small file huge.
        if (sizeOf(value, bytes) > bytes) return tooLarge;
        const json = JSON.stringify(value);
        expanded += json.length;
        if (expanded > bytes) return tooLarge;
        // From JSON, because the parser's strings would keep the whole file in memory.
        manifests.push({ origin: `${file.origin}, ${place}`, object: objectOf(JSON.parse(json), place) });
        if (manifests.length > objects)
          return { problem: `There are more than the limit of ${objects} objects.` };
        // Parsing is slow, and other clusters share this thread.
        await nextTurn(undefined, { signal });
      }
    } catch (error) {
      signal?.throwIfAborted();
      return { problem: `${file.origin}: ${messageOf(error)}.` };
    }
  }
  const count = new Set(manifests.map(({ object }) => `${object.apiVersion} ${object.kind}`)).size;
  return count > kinds ? { problem: `There are ${count} kinds, and the limit is ${kinds}.` } : { manifests };
}

function* entriesOf(text: string): Generator<{ value: unknown; place: string }> {
  for (const { value, line } of yamlDocuments(text, sharedThreadTokens)) {
    const items = itemsOf(value);
    if (!items) yield { value, place: `line ${line}` };
    else yield* items.map((item, index) => ({ value: item, place: `line ${line}, item ${index + 1}` }));
  }
}

function itemsOf(value: unknown): unknown[] | undefined {
  if (!isRecord(value) || typeof value['kind'] !== 'string') return undefined;
  if (!value['kind'].endsWith('List') || !('items' in value)) return undefined;
  const items = value['items'] ?? [];
  return Array.isArray(items) ? items : undefined;
}

function objectOf(value: unknown, place: string): KubeObject {
  const { status: _, metadata, ...body } = parse(manifestSchema, value, place);
  const object = {
    ...body,
    metadata: {
      ...Object.fromEntries(Object.entries(metadata).filter(([key]) => !serverFields.includes(key))),
      name: metadata.name,
      namespace: metadata.namespace || undefined,
      labels: metadata.labels ?? undefined,
      annotations: metadata.annotations ?? undefined,
    },
  };
  return { ...object, ...fieldsAsStored(object, place) };
}

/** Fields that would otherwise never match the stored object. */
function fieldsAsStored(object: KubeObject, place: string): object {
  if (isKind(secrets, object)) {
    const { data, stringData } = parse(secretSchema, object, place);
    return { data: { ...data, ...encodeData(stringData ?? {}) }, stringData: undefined };
  }
  // The controller manager fills these in, and we would empty them again for ever.
  return isKind(clusterRoles, object) && object.aggregationRule ? { rules: undefined } : {};
}

function parse<T>(schema: z.ZodType<T>, value: unknown, place: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join('.') || 'the document'} ${message}`);
  throw new Error(`at ${place}, ${faults.join('; ')}`);
}
