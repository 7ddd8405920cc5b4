// The vocabulary that the schemas are written in. Every field has a description, which `kubectl explain` shows.
import * as z from 'zod';

/** A CEL rule. Only the API server evaluates these; zod carries them into the CRD. */
export interface Rule {
  rule: string;
  message: string;
  fieldPath?: string;
}

export function withRules<T extends z.ZodType>(schema: T, ...rules: Rule[]): T {
  return schema.meta({ 'x-kubernetes-validations': rules });
}

/** Marks a field that can be neither changed, added nor removed. immutability.ts writes the rule. */
export function immutable<T extends z.ZodType>(schema: T): T {
  return schema.meta({ immutable: 'always' });
}

/** Like `immutable`, but the field may be filled in later. */
export function setOnce<T extends z.ZodType>(schema: T): T {
  return schema.meta({ immutable: 'once-set' });
}

/** CEL for "this nested field is present": `has()` itself fails when a parent is missing. */
export function celHas(root: string, path: string): string {
  const steps = path.split('.');
  return steps.map((_, index) => `has(${[root, ...steps.slice(0, index + 1)].join('.')})`).join(' && ');
}

/** The rule for a union: `block` is present exactly when `field` has `value`. */
export function blockFor(field: string, value: string, block: string): Rule {
  return {
    rule: `(self.${field} == '${value}') == has(self.${block})`,
    message: `${block} is required when ${field} is ${value}, and not allowed otherwise`,
  };
}

export function object<T extends z.ZodRawShape>(description: string, shape: T): z.ZodObject<T> {
  return z.object(shape).describe(description);
}

type AllOptional<T extends z.ZodRawShape> = z.ZodObject<{ -readonly [K in keyof T]: z.ZodOptional<T[K]> }>;

/** An object whose fields are all optional. */
export function options<T extends z.ZodRawShape>(description: string, shape: T): AllOptional<T> {
  return z.object(shape).partial().describe(description);
}

/** An object that is stored as given, because its shape belongs to another project. */
export function freeForm(description: string): z.ZodRecord<z.ZodString, z.ZodUnknown> {
  return z
    .record(z.string(), z.unknown())
    .meta({ description, 'x-kubernetes-preserve-unknown-fields': true });
}

export function list<T extends z.ZodType>(description: string, item: T, max?: number): z.ZodArray<T> {
  return (max === undefined ? z.array(item) : z.array(item).max(max)).describe(description);
}

export function text(description: string): z.ZodString {
  return z.string().describe(description);
}

export function texts(description: string, max?: number): z.ZodArray<z.ZodString> {
  return list(description, z.string(), max);
}

export function textMap(description: string): z.ZodRecord<z.ZodString, z.ZodString> {
  return z.record(z.string(), z.string()).describe(description);
}

export function flag(description: string): z.ZodBoolean {
  return z.boolean().describe(description);
}

export function integer(description: string, min?: number, max?: number): z.ZodNumber {
  const atLeast = min === undefined ? z.int() : z.int().min(min);
  return (max === undefined ? atLeast : atLeast.max(max)).describe(description);
}

export function intOrString(description: string): z.ZodUnion<readonly [z.ZodNumber, z.ZodString]> {
  return z.union([z.int(), z.string()]).meta({ description, 'x-kubernetes-int-or-string': true });
}

type Choice<T extends string> = z.ZodEnum<{ [K in T]: K }>;

export function choice<const T extends string>(description: string, values: readonly T[]): Choice<T> {
  return z.enum(values, `must be one of ${values.filter(Boolean).join(', ')}`).describe(description);
}

/** An optional enum. Upstream's clients write an unset one as `""`. */
export function optionalChoice<const T extends string>(
  description: string,
  values: readonly T[],
): z.ZodOptional<Choice<T | ''>> {
  return choice(description, [...values, '']).optional();
}

/** A reference that must name something. */
export function reference(description: string): z.ZodObject<{ name: z.ZodString }> {
  return object(description, { name: text('The name of an object in the same namespace.').min(1).max(253) });
}

/** A reference that may be unset, which upstream's clients write as `{}` or `{name: ""}`. */
export function optionalReference(description: string): z.ZodOptional<AllOptional<{ name: z.ZodString }>> {
  const name = text('The name of an object in the same namespace. Empty means none.').max(253);
  return options(description, { name }).optional();
}
