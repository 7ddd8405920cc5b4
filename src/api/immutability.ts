// A rule on a field runs only when both the old and the new object have that field, so it would let the
// field be removed and then added with another value. These rules sit on the spec, which is always there.
import { celHas, type Rule } from './fields.ts';
import type { OpenApiSchema } from './open-api.ts';

/** Turns the `immutable` markers under a spec into rules, and says so in each field's description. */
export function enforceImmutability(spec: OpenApiSchema): OpenApiSchema {
  const rules = [...(spec['x-kubernetes-validations'] ?? [])];
  const described = replaceMarkers(spec, [], (field, path) => {
    rules.push(immutabilityRule(field, path));
    return field.immutable === 'always' ? 'Immutable.' : 'Immutable once set.';
  });
  return { ...described, 'x-kubernetes-validations': rules };
}

/** Drops the markers, for a kind that only the operator writes. */
export function ignoreImmutability(spec: OpenApiSchema): OpenApiSchema {
  return replaceMarkers(spec, [], () => undefined);
}

function replaceMarkers(
  schema: OpenApiSchema,
  path: string[],
  noteFor: (field: OpenApiSchema, path: string) => string | undefined,
): OpenApiSchema {
  const { immutable, ...result } = schema;
  const note = immutable && noteFor(schema, path.join('.'));
  if (note) result.description = `${schema.description} ${note}`;
  if (schema.properties) {
    result.properties = Object.fromEntries(
      Object.entries(schema.properties).map(([name, field]) => [
        name,
        replaceMarkers(field, [...path, name], noteFor),
      ]),
    );
  }
  return result;
}

function immutabilityRule(field: OpenApiSchema, path: string): Rule {
  const [was, is] = [isSet('oldSelf', path, field), isSet('self', path, field)];
  const kept = `${is} && self.${path} == oldSelf.${path}`;
  const fieldPath = `.${path}`;
  return field.immutable === 'always'
    ? {
        rule: `${was} ? ${kept} : !(${is})`,
        message: 'is immutable: it cannot be changed, added or removed',
        fieldPath,
      }
    : {
        rule: `!(${was}) || ${kept}`,
        message: 'is immutable once set: it cannot be changed or removed',
        fieldPath,
      };
}

/** An empty value counts as unset, because clients differ in whether they write it. */
function isSet(root: string, path: string, field: OpenApiSchema): string {
  const present = celHas(root, path);
  if (field.type === 'boolean') return `${present} && ${root}.${path}`;
  if (field.type === 'string' || field.type === 'array') return `${present} && size(${root}.${path}) > 0`;
  return present;
}
