// Where objects are served, and how the API server's replies become objects.
import { isRecord, nestingProblem, parseJson } from './json.ts';
import type { KubeObject, ObjectRef, Resource } from './resources.ts';
import { statusError } from './transport/replies.ts';

export interface Page<T> {
  items: T[];
  resourceVersion: string;
  next: string | undefined;
}

export type WatchEvent<T> =
  | { type: 'ADDED' | 'MODIFIED' | 'DELETED'; object: T; resourceVersion: string }
  | { type: 'BOOKMARK'; resourceVersion: string };

// Kubernetes stores up to 10,000 levels. With a lower limit, one tenant's object would fail a list of everyone's.
export const maxReplyNesting = 10_100;

export function describe(resource: Resource, ref: ObjectRef): string {
  return `${resource.kind} ${resource.namespaced && ref.namespace ? `${ref.namespace}/` : ''}${ref.name}`;
}

function segment(name: string): string {
  // These would address the collection or its parent, and a DELETE there takes everything.
  if (!name || /^\.\.?$|\//.test(name))
    throw new Error(`"${name}" cannot be the name of a Kubernetes object`);
  return encodeURIComponent(name);
}

export function collectionPath(resource: Resource, namespace: string | undefined): string {
  const root = resource.apiVersion.includes('/') ? '/apis' : '/api';
  const scope = resource.namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : '';
  return `${root}/${resource.apiVersion}${scope}/${resource.plural}`;
}

export function objectPath(resource: Resource, ref: ObjectRef, subresource?: string): string {
  if (resource.namespaced && !ref.namespace) throw new Error(`${describe(resource, ref)} needs a namespace`);
  const path = `${collectionPath(resource, ref.namespace)}/${segment(ref.name)}`;
  return subresource ? `${path}/${subresource}` : path;
}

function parseReply(text: string): unknown {
  const value = parseJson(text, maxReplyNesting);
  const problem = value === undefined && nestingProblem(text, maxReplyNesting);
  if (problem) throw new Error(`the server's reply ${problem}`);
  return value;
}

function metadataField(value: unknown, field: string): string | undefined {
  const found = isRecord(value) && isRecord(value['metadata']) ? value['metadata'][field] : undefined;
  return typeof found === 'string' ? found : undefined;
}

// The server validates an object against its kind's schema, so only what all kinds share is checked here.
function isObjectOf<T extends KubeObject>(_: Resource<T>, value: unknown): value is T {
  return metadataField(value, 'name') !== undefined;
}

function objectOf<T extends KubeObject>(resource: Resource<T>, value: unknown): T {
  // The items of a built-in kind's list come without apiVersion and kind.
  const object = isRecord(value) && { apiVersion: resource.apiVersion, kind: resource.kind, ...value };
  if (isObjectOf(resource, object)) return object;
  throw new Error(`the server's reply is not a ${resource.kind}; is it a Kubernetes API server?`);
}

export function decodeObject<T extends KubeObject>(resource: Resource<T>, text: string): T {
  return objectOf(resource, parseReply(text));
}

export function decodePage<T extends KubeObject>(resource: Resource<T>, text: string): Page<T> {
  const list = parseReply(text);
  const items = isRecord(list) && 'items' in list ? (list['items'] ?? []) : undefined;
  if (!Array.isArray(items)) {
    throw new Error(`the server's reply is not a list of ${resource.plural}; is it a Kubernetes API server?`);
  }
  return {
    items: items.map((item) => objectOf(resource, item)),
    resourceVersion: metadataField(list, 'resourceVersion') ?? '',
    next: metadataField(list, 'continue') || undefined,
  };
}

/** Throws an ApiError for an ERROR event, which is how an expired resourceVersion arrives. */
export function decodeEvent<T extends KubeObject>(resource: Resource<T>, line: string): WatchEvent<T> {
  const event = parseReply(line);
  const { type, object } = isRecord(event) ? event : {};
  const resourceVersion = metadataField(object, 'resourceVersion');
  if (type === 'ERROR') {
    const code = isRecord(object) && typeof object['code'] === 'number' ? object['code'] : 500;
    throw statusError(`watch ${resource.plural}`, code, object);
  }
  if (resourceVersion && type === 'BOOKMARK') return { type, resourceVersion };
  if (resourceVersion && (type === 'ADDED' || type === 'MODIFIED' || type === 'DELETED')) {
    return { type, object: objectOf(resource, object), resourceVersion };
  }
  throw new Error('the server sent something other than a watch event');
}

/** An apply's body is read as YAML, which refuses or folds a few characters that JSON leaves bare. */
export function jsonAsYaml(object: KubeObject): string {
  return JSON.stringify(object).replaceAll(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
