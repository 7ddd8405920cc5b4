// CRDs that other programs install too, and that we change or remove only if we installed them.
import { isInstalledByUs } from '../../api/marks.ts';
import { type Crd, crds, type KubeObject, resource } from '../../kube/resources.ts';
import { selectorText } from '../../kube/selector.ts';
import {
  definitionLabels,
  definitionSchema,
  storedResource,
} from '../../platforms/cluster-api/definitions.ts';
import type { Management } from '../management-cluster.ts';
import { warn } from '../terminal.ts';

/** Leaves out those that something else installed, with a warning of what `follows`. */
export async function withoutForeign(
  { client, signal }: Management,
  wanted: KubeObject[],
  follows: string,
): Promise<KubeObject[]> {
  const live = await Promise.all(wanted.map(({ metadata }) => client.get(crds, metadata, { signal })));
  const foreign = live.flatMap((crd) => (crd && !isInstalledByUs(crd) ? crd.metadata.name : []));
  const more = foreign.length > 1 ? ` and ${foreign.length - 1} more` : '';
  if (foreign.length > 0)
    warn(`not changing what something else installed: the CRD ${foreign[0]}${more}. ${follows}`);
  return wanted.filter(({ metadata }) => !foreign.includes(metadata.name));
}

/** Those that we installed, unless someone else has an object of one, which would go with it. */
export async function unusedClusterApiCrds({ client, signal }: Management): Promise<Crd[]> {
  const ours = await client.list(crds, { labelSelector: selectorText(definitionLabels), signal });
  for (const crd of ours) {
    const { apiVersion, plural } = storedResource(definitionSchema.parse(crd));
    const [object] = await client.list(resource(apiVersion, plural, plural), { signal });
    if (!object) continue;
    warn(`Cluster API's CRDs stay, because ${crd.metadata.name} still has objects`);
    return [];
  }
  return ours;
}
