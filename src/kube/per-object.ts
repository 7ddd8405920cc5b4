/** Remembers what a pure function makes of each object. A cache replaces an object that changes, and never alters one. */
export function perObject<T extends object, R>(compute: (object: T) => R): (object: T) => R {
  const results = new WeakMap<T, { value: R }>();
  return (object) => {
    const known = results.get(object) ?? { value: compute(object) };
    results.set(object, known);
    return known.value;
  };
}
