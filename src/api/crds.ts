import type { KubeObject } from '../kube/resources.ts';
import { enforceImmutability, ignoreImmutability } from './immutability.ts';
import { type Kind, kinds } from './kinds.ts';
import { labels, managedBy, maxNameLength } from './names.ts';
import { type OpenApiSchema, toOpenApi } from './open-api.ts';

export function customResourceDefinitions(): KubeObject[] {
  return kinds.map((kind) => {
    const { resource, shortNames, categories, columns, scale } = kind;
    const [group, version] = resource.apiVersion.split('/');
    return {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: {
        name: `${resource.plural}.${group}`,
        labels: { [labels.managedBy]: managedBy, [labels.partOf]: managedBy, ...kind.labels },
      },
      spec: {
        group,
        scope: 'Namespaced',
        names: {
          kind: resource.kind,
          listKind: `${resource.kind}List`,
          plural: resource.plural,
          singular: resource.kind.toLowerCase(),
          ...(shortNames && { shortNames }),
          ...(categories && { categories }),
        },
        versions: [
          {
            name: version,
            served: true,
            storage: true,
            subresources: { status: {}, ...(scale && { scale }) },
            ...(columns && { additionalPrinterColumns: columns }),
            schema: { openAPIV3Schema: schemaOf(kind) },
          },
        ],
      },
    };
  });
}

export function schemaOf({ description, spec, status, writtenBy }: Kind): OpenApiSchema {
  const byUsers = writtenBy === 'users';
  const nameRule = {
    rule: `size(self.metadata.name) <= ${maxNameLength}`,
    message: `metadata.name must have at most ${maxNameLength} characters`,
  };
  return {
    type: 'object',
    description,
    required: ['spec'],
    properties: {
      apiVersion: { type: 'string' },
      kind: { type: 'string' },
      metadata: { type: 'object' },
      spec: (byUsers ? enforceImmutability : ignoreImmutability)(toOpenApi(spec)),
      status: toOpenApi(status),
    },
    ...(byUsers && { 'x-kubernetes-validations': [nameRule] }),
  };
}
