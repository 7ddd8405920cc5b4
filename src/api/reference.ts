import { schemaOf } from './crds.ts';
import { hostedClusters } from './hosted-cluster.ts';
import { hostedControlPlanes } from './hosted-control-plane.ts';
import { type Kind, kinds } from './kinds.ts';
import type { OpenApiSchema } from './open-api.ts';
import { apiVersion } from './version.ts';

interface Field {
  path: string;
  schema: OpenApiSchema;
  required: boolean;
}

const introduction = `# API reference

<!-- Made by scripts/generate.ts from the schemas in src/api/. -->

Every kind is namespaced, and in \`${apiVersion}\` unless its section says otherwise. \`kubectl explain hostedcluster.spec\` shows the same descriptions.

- The specs have upstream HyperShift's whole shape, and this page says what each field means. **Not every field is acted on.** A
  setting that is accepted but has no effect is listed by path in the condition \`AllSettingsApplied=False\`.
- What the API server cannot check, such as overlapping networks, gives \`ValidConfiguration=False\` with the path and the fix.
- \`{}\`, \`{name: ""}\` and \`""\` mean that an optional field is unset.
- A reference names an object in the same namespace.
- A required field (marked \\*) is required only when its parent is present.
`;

/** The text of docs/api.md. */
export function apiReference(): string {
  const contents = kinds.map(({ resource: { kind } }) => `[${kind}](#${kind.toLowerCase()})`).join(' · ');
  return [introduction, `${contents}\n`, ...kinds.map(section)].join('\n');
}

function section(kind: Kind): string {
  const { resource, description, shortNames } = kind;
  const schema = schemaOf(kind);
  // A HostedControlPlane's spec repeats hundreds of fields.
  const repeats =
    resource === hostedControlPlanes ? kinds.find((k) => k.resource === hostedClusters) : undefined;
  const repeated = new Set(repeats ? fieldsOf(schemaOf(repeats)).map(({ path }) => path) : []);
  const fields = fieldsOf(schema).filter(
    ({ path }) =>
      /^(spec|status)/.test(path) && !repeated.has(path) && !path.startsWith('status.hostedCluster.'),
  );
  return [
    `## ${resource.kind}\n`,
    `${[description, ...rulesOf(schema)].join(' ')}\n`,
    ...(resource.apiVersion === apiVersion ? [] : [`It is in ${code(resource.apiVersion)}.\n`]),
    ...(shortNames ? [`Short names: ${shortNames.map(code).join(', ')}.\n`] : []),
    ...(repeats ? [`Only the fields that a ${repeats.resource.kind} lacks are listed.\n`] : []),
    '| Field | Type | Description |',
    '| --- | --- | --- |',
    ...fields.map(row),
    '',
  ].join('\n');
}

function fieldsOf(parent: OpenApiSchema, prefix = ''): Field[] {
  if (parent.items) return fieldsOf(parent.items, `${prefix}[]`);
  if (parent.additionalProperties) return fieldsOf(parent.additionalProperties, `${prefix}.<name>`);
  if (isReference(parent)) return [];
  return Object.entries(parent.properties ?? {}).flatMap(([name, schema]) => {
    const path = prefix ? `${prefix}.${name}` : name;
    return [{ path, schema, required: parent.required?.includes(name) ?? false }, ...fieldsOf(schema, path)];
  });
}

function row({ path, schema, required }: Field): string {
  const values = (schema.enum ?? schema.items?.enum)?.filter(Boolean);
  const notes = [
    schema.description,
    schema.items?.description && `Each: ${schema.items.description}`,
    values && `Values: ${values.map(code).join(', ')}.`,
    schema.minimum !== undefined && `At least ${schema.minimum}.`,
    schema.maximum !== undefined && `At most ${schema.maximum}.`,
    schema.maxItems !== undefined && `Up to ${schema.maxItems}.`,
    schema.default !== undefined && `Default: ${code(JSON.stringify(schema.default))}.`,
    ...rulesOf(schema),
  ];
  const description = notes.filter(Boolean).join(' ').replaceAll('|', '\\|').replaceAll('<', '&lt;');
  return `| ${code(path)}${required ? '\\*' : ''} | ${typeOf(schema)} | ${description} |`;
}

/** Immutability is left out, because each field's description has it. */
function rulesOf(schema: OpenApiSchema): string[] {
  return (schema['x-kubernetes-validations'] ?? [])
    .filter(({ message, fieldPath }) => !(fieldPath && message.startsWith('is immutable')))
    .map(
      ({ message, fieldPath }) => `Rule${fieldPath ? ` for ${code(fieldPath.slice(1))}` : ''}: ${message}.`,
    );
}

function typeOf(schema: OpenApiSchema): string {
  if (schema['x-kubernetes-int-or-string']) return 'integer or string';
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (schema.additionalProperties) return `map of ${typeOf(schema.additionalProperties)}`;
  return isReference(schema) ? '`{name}`' : (schema.type ?? 'any');
}

function isReference(schema: OpenApiSchema): boolean {
  return Object.keys(schema.properties ?? {}).join() === 'name';
}

function code(value: string): string {
  return `\`${value}\``;
}
