import { expect, test } from 'vitest';
import { customResourceDefinitions, schemaOf } from './crds.ts';
import { kinds } from './kinds.ts';
import type { OpenApiSchema } from './open-api.ts';

function undescribed(schema: OpenApiSchema | undefined, path: string): string[] {
  if (!schema) return [];
  return [
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) => [
      ...(field.description ? [] : [`${path}.${name}`]),
      ...undescribed(field, `${path}.${name}`),
    ]),
    ...undescribed(schema.items ?? schema.additionalProperties, `${path}[]`),
  ];
}

test.each(kinds)('every field of $resource.kind has a description', (kind) => {
  expect(undescribed(schemaOf(kind), '')).toEqual(['.apiVersion', '.kind', '.metadata']);
});

test('each CRD fits in the annotation that a plain kubectl apply writes', () => {
  for (const crd of customResourceDefinitions()) expect(JSON.stringify(crd).length).toBeLessThan(256 * 1024);
});
