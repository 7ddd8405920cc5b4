// A spec as a HypershiftDeployment holds it: unchecked, perhaps partial, and addressed by dotted paths.
import { isRecord } from '../kube/json.ts';

export type Draft = Record<string, unknown>;

export function valueAt(draft: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => (isRecord(value) ? value[key] : undefined), draft);
}

/** Undefined for anything but text that is not empty. */
export function textAt(draft: unknown, path: string): string | undefined {
  const value = valueAt(draft, path);
  return typeof value === 'string' && value ? value : undefined;
}

/** Whether it is how upstream's clients write a field that is unset, such as `{name: ""}` or `[]`. */
export function isBlank(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isRecord(value) ? Object.values(value).every(isBlank) : (value ?? '') === '';
}

/** Sets each path, or removes it for undefined. A parent that is no object stays, for validation to find. */
export function withValues(draft: Draft, values: Record<string, unknown>): Draft {
  return Object.entries(values).reduce(
    (result, [path, value]) => withValue(result, path.split('.'), value),
    draft,
  );
}

function withValue(draft: Draft, [key = '', ...rest]: string[], value: unknown): Draft {
  const { [key]: child, ...others } = draft;
  if (rest.length === 0) return value === undefined ? others : { ...draft, [key]: value };
  const parent = child ?? (value === undefined ? undefined : {});
  return isRecord(parent) ? { ...draft, [key]: withValue(parent, rest, value) } : draft;
}

/** Sets only the paths that are blank. */
export function withDefaults(draft: Draft, defaults: Record<string, unknown>): Draft {
  const missing = Object.entries(defaults).filter(([path]) => isBlank(valueAt(draft, path)));
  return withValues(draft, Object.fromEntries(missing));
}

/** The paths that hold something in `draft` and that parsing it has dropped. */
export function droppedPaths(draft: unknown, parsed: unknown, path: string): string[] {
  if (parsed === undefined) return isBlank(draft) ? [] : [path];
  if (Array.isArray(draft) && Array.isArray(parsed))
    return draft.flatMap((item, index) => droppedPaths(item, parsed[index], `${path}[${index}]`));
  if (!isRecord(draft) || !isRecord(parsed)) return [];
  return Object.keys(draft).flatMap((key) => droppedPaths(draft[key], parsed[key], `${path}.${key}`));
}
