type Flags<Name extends string> = Partial<Record<Name, string>>;

export function requiredFlag<Name extends string>(flags: Flags<Name>, name: Name): string {
  const value = flags[name];
  if (!value) throw new Error(`--${name} is required`);
  return value;
}

/** A port or a count. */
export function numberFlag<Name extends string>(flags: Flags<Name>, name: Name): number {
  const text = requiredFlag(flags, name);
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new Error(`--${name} must be a whole number from 1 to 65535, not "${text}"`);
}
