import * as z from 'zod';
import type { Rule } from './fields.ts';

/** The part of OpenAPI 3.0 that a CRD's structural schema allows, as far as we use it. */
export interface OpenApiSchema {
  type?: string;
  description?: string;
  properties?: Record<string, OpenApiSchema>;
  additionalProperties?: OpenApiSchema;
  items?: OpenApiSchema;
  required?: string[];
  enum?: string[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  'x-kubernetes-validations'?: Rule[];
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  /** Our own marker, which immutability.ts removes. */
  immutable?: 'always' | 'once-set';
}

export function toOpenApi(schema: z.ZodType): OpenApiSchema {
  const converted = z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    io: 'input',
    override: ({ jsonSchema }) => {
      // The API server accepts exactly this form of the union.
      if (jsonSchema['x-kubernetes-int-or-string'])
        jsonSchema.anyOf = [{ type: 'integer' }, { type: 'string' }];
      if (jsonSchema.properties || jsonSchema['x-kubernetes-preserve-unknown-fields']) {
        delete jsonSchema.additionalProperties;
      }
      // The API server drops an empty list of properties, which would then show as drift.
      if (Object.keys(jsonSchema.properties ?? {}).length === 0) delete jsonSchema.properties;
      // These bounds are JavaScript's, not the API's.
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  // zod's type covers every JSON Schema draft; the vocabulary in fields.ts yields only this subset.
  return { ...converted } as OpenApiSchema;
}
