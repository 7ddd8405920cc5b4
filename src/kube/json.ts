export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined for anything but JSON. JSON.parse's own error quotes the text, which may be secret. */
export function parseJson(text: string): unknown {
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
