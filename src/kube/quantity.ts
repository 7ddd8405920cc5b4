const syntax = /^\+?(\d+(?:\.\d*)?|\.\d+)(?:[eE]([-+]?\d{1,2})|([KMGTPE])i|([numkMGTPE]))?$/;

/** The value of a quantity such as 500m or 2Gi, as a float. Undefined if it is malformed or negative. */
export function parseQuantity(quantity: string | number | undefined): number | undefined {
  const [, digits, exponent = '0', binary, decimal] = syntax.exec(String(quantity)) ?? [];
  if (digits === undefined) return undefined;
  if (binary) return Number(digits) * 1024 ** ('KMGTPE'.indexOf(binary) + 1);
  return Number(`${digits}e${decimal ? ('num kMGTPE'.indexOf(decimal) - 3) * 3 : exponent}`);
}
