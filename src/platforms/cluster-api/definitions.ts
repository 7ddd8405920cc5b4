// Cluster API's CRDs as we install them: for controllers in many namespaces, none of which serves a webhook.
import * as z from 'zod';
import { labels, managedBy } from '../../api/names.ts';
import { groupOf } from '../../kube/discovery.ts';
import { crds, type KubeObject, type Resource } from '../../kube/resources.ts';
import { contractLabel, coreGroup, coreKinds, storedVersion } from './kinds.ts';
import type { Provider } from './provider.ts';

export const definitionSchema = z.object({
  metadata: z.object({ name: z.string(), labels: z.record(z.string(), z.string()).optional() }),
  spec: z.looseObject({
    group: z.string(),
    names: z.looseObject({ plural: z.string() }),
    versions: z
      .array(z.looseObject({ name: z.string(), storage: z.boolean(), schema: z.looseObject({}) }))
      .refine((versions) => versions.filter(({ storage }) => storage).length === 1, 'must store one version'),
  }),
});

export type Definition = z.infer<typeof definitionSchema>;

/** Marks those that we installed. */
export const definitionLabels = { [labels.managedBy]: managedBy, 'app.kubernetes.io/part-of': 'cluster-api' };

const heading = z.object({ kind: z.literal(crds.kind), metadata: z.object({ name: z.string() }) });

export function isOfClusterApi(document: unknown): boolean {
  return heading.safeParse(document).data?.metadata.name.endsWith(`.${coreGroup}`) ?? false;
}

export function storedResource({ spec }: Definition): { apiVersion: string; plural: string } {
  const version = spec.versions.find(({ storage }) => storage)?.name;
  return { apiVersion: `${spec.group}/${version}`, plural: spec.names.plural };
}

function nameOf({ plural, apiVersion }: Resource): string {
  return `${plural}.${groupOf(apiVersion)}`;
}

/** Throws unless these, by name, are enough for the manager and for every provider of which they hold a kind. */
export function checkDefinitions(found: Map<string, Definition>, providers: readonly Provider[]): void {
  const offered = providers
    .map(({ kinds }): Resource[] => Object.values(kinds))
    .filter((kinds) => kinds.some((each) => found.has(nameOf(each))));
  for (const resource of [...coreKinds, ...offered.flat()]) {
    const definition = found.get(nameOf(resource));
    if (!definition) throw new Error(`the CRD ${nameOf(resource)} is missing`);
    const { apiVersion } = storedResource(definition);
    if (apiVersion !== resource.apiVersion)
      throw new Error(`the CRD ${nameOf(resource)} stores ${apiVersion}, and must store ${storedVersion}`);
  }
  if (offered.length === 0) {
    const examples = providers.map(({ kinds }) => nameOf(kinds.machine));
    throw new Error(`there is no CRD of a provider, such as ${examples.join(' or ')}`);
  }
}

/** Only the stored version is left, since converting to another takes a webhook. */
export function installable({ metadata, spec }: Definition): KubeObject {
  const { conversion: _, ...rest } = spec;
  const versions = spec.versions.filter(({ storage }) => storage);
  const published = Object.keys(metadata.labels ?? {}).filter((key) => key.startsWith(`${coreGroup}/v1`));
  const stored = versions[0]?.name ?? storedVersion;
  const needsContract = spec.group.startsWith('infrastructure.') && published.length === 0;
  const contracts = (needsContract ? [contractLabel] : published).map((key) => [key, stored]);
  const definition = {
    apiVersion: crds.apiVersion,
    kind: crds.kind,
    metadata: { name: metadata.name, labels: { ...Object.fromEntries(contracts), ...definitionLabels } },
    spec: { ...rest, versions },
  };
  return definition;
}
