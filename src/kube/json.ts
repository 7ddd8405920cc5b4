export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Levels of lists and maps, in JSON or YAML. Whatever copies, compares or writes a value takes stack for each. */
export const maxNesting = 256;

const [quote, backslash, openList, closeList, openMap, closeMap] = Buffer.from('"\\[]{}');

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let slashes = 0;
    while (text.charCodeAt(end - slashes - 1) === backslash) slashes++;
    if (slashes % 2 === 0) return end;
  }
  return text.length;
}

/** Follows the name of a JSON text. It looks at the text, since parsing millions of levels takes seconds. */
export function nestingProblem(text: string, limit: number = maxNesting): string | undefined {
  if (text.length <= 2 * limit) return undefined;
  for (let index = 0, depth = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === quote) index = endOfString(text, index);
    else if (code === closeList || code === closeMap) depth--;
    else if ((code === openList || code === openMap) && ++depth > limit)
      return `is nested more than ${limit} levels deep`;
  }
  return undefined;
}

/** Undefined for anything but JSON within the limit. JSON.parse's own error quotes the text, which may be secret. */
export function parseJson(text: string, limit: number = maxNesting): unknown {
  if (nestingProblem(text, limit)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** About the length of a value as JSON, counted only until it passes `limit`. Shared and circular parts count each time. */
export function sizeOf(value: unknown, limit: number): number {
  const pending = [value];
  let size = 0;
  while (pending.length > 0 && size <= limit) {
    const next = pending.pop();
    if (typeof next !== 'object' || next === null) size += String(next).length;
    else
      for (const [key, field] of Object.entries(next)) {
        size += Array.isArray(next) ? 1 : key.length + 4;
        pending.push(field);
      }
  }
  return size;
}

/** Drops the fields that are null, at any depth, as the API server does only where it has a schema. */
export function withoutNulls(value: Record<string, unknown>): Record<string, unknown>;
export function withoutNulls(value: unknown): unknown;
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(fields.map(([key, field]) => [key, withoutNulls(field)]));
}
