// What an installation consists of, and whether what is there is ours.
import { deploymentDefinition } from '../../api/hypershift-deployment.ts';
import { kinds } from '../../api/kinds.ts';
import { isInstalledByUs, isOurs } from '../../api/marks.ts';
import { group, labels, managedBy } from '../../api/names.ts';
import { priorityClassKind } from '../../install/priority-classes.ts';
import { servedResources, servedVersions } from '../../kube/discovery.ts';
import {
  clusterRoleBindings,
  clusterRoles,
  configMaps,
  type Crd,
  crds,
  deployments,
  isKind,
  type KubeObject,
  namespaces,
  podDisruptionBudgets,
  type Resource,
  roleBindings,
  roles,
  secrets,
  serviceAccounts,
} from '../../kube/resources.ts';
import { podMonitors, prometheusRules } from '../../monitoring/scraping.ts';
import type { Duration } from '../flags.ts';
import { findOperator, type Management } from '../management-cluster.ts';
import { waitFor } from '../waiter.ts';

/** The kinds of the objects of the operator and external-dns, in the order in which to delete them. */
export const operatorResources: readonly Resource[] = [
  deployments,
  podDisruptionBudgets,
  configMaps,
  secrets,
  roleBindings,
  roles,
  clusterRoleBindings,
  clusterRoles,
  serviceAccounts,
  priorityClassKind,
  namespaces,
];

export function resourceOf(object: KubeObject): Resource {
  const found = [crds, podMonitors, prometheusRules, ...operatorResources].find(
    ({ kind }) => kind === object.kind,
  );
  if (!found) throw new Error(`an installation has no ${object.kind}`);
  return found;
}

/** Whether there was such an object. */
export async function removeIfOurs(
  { client, signal }: Management,
  resource: Resource,
  key: { namespace: string; name: string },
): Promise<boolean> {
  const live = await client.get(resource, key, { signal });
  if (!live || !isOurs(live)) return false;
  await client.delete(resource, live.metadata, { uid: live.metadata.uid, signal });
  return true;
}

/** Whether the user may have made this beforehand. It then stays as it is, unmarked, so that uninstall leaves it. */
export function mayBeUsers(object: KubeObject): boolean {
  return [namespaces.kind, priorityClassKind.kind].includes(object.kind);
}

/** Our CRDs. Throws if any of our API group is another HyperShift's, whose clusters we would break, or while Helm has a release. */
export async function ownCrds(management: Management, action: string): Promise<Crd[]> {
  const { client, signal } = management;
  const operator = await findOperator(management);
  if (operator && !isOurs(operator))
    throw new Error(
      `cannot ${action}: Helm installed HyperShift here. Nothing was changed. Use helm upgrade or helm uninstall.`,
    );
  const plurals = new Set([
    ...kinds.map((kind) => kind.resource.plural),
    ...(await servedPlurals(management)),
  ]);
  const lookups = [...plurals].map((plural) => client.get(crds, { name: `${plural}.${group}` }, { signal }));
  const found = (await Promise.all(lookups)).filter((crd) => crd !== undefined);
  const foreign = found.find((crd) => !isInstalledByUs(crd));
  if (!foreign) {
    const shared = await client.get(crds, { name: deploymentDefinition }, { signal });
    return shared && isInstalledByUs(shared) ? [...found, shared] : found;
  }
  throw new Error(
    `cannot ${action}: another HyperShift owns the CRD ${foreign.metadata.name} (it lacks the label ` +
      `${labels.managedBy}=${managedBy}). Nothing was changed. Remove that one with its own tools, or use another cluster.`,
  );
}

// By discovery, because the list of all CRDs runs to tens of megabytes on a busy cluster.
async function servedPlurals({ client, signal }: Management): Promise<string[]> {
  const versions = await servedVersions(client, group, signal);
  const lists = await Promise.all(versions.map((version) => servedResources(client, version, signal)));
  return lists.flat().map(({ plural }) => plural);
}

/** Empty where the Prometheus operator is not installed. */
export async function monitoringResources({ client, signal }: Management): Promise<Resource[]> {
  const served = await servedResources(client, podMonitors.apiVersion, signal);
  return [podMonitors, prometheusRules].filter(({ kind }) => served.some((each) => each.kind === kind));
}

export async function waitUntilGone(
  management: Management,
  objects: KubeObject[],
  timeout: Duration,
): Promise<void> {
  if (objects.length === 0) return;
  const reminder = setInterval(() => remindOfDeletion(management, objects), reminderMs);
  await waitFor(management, {
    goal: 'the installation to be removed',
    timeout,
    watch(watches) {
      const watched = objects.map((object) => ({
        object,
        latest: watches.one(resourceOf(object), object.metadata),
      }));
      return () =>
        watched.map(({ object: { kind, metadata }, latest }) => {
          const done = latest()?.metadata.uid !== metadata.uid;
          return { name: `${kind} ${metadata.name}`, done, message: done ? 'removed' : 'being removed' };
        });
    },
  }).finally(() => clearInterval(reminder));
}

const reminderMs = 6000;

// The API server's CRD finalizer gives up when its own status write meets a conflict, and looks
// again only when the CRD changes or five minutes have passed.
function remindOfDeletion({ client, signal }: Management, objects: KubeObject[]): void {
  for (const { metadata } of objects.filter((object) => isKind(crds, object))) {
    const patch = {
      metadata: { uid: metadata.uid, annotations: { [`${group}/awaited`]: new Date().toISOString() } },
    };
    client.patch(crds, metadata, patch, { signal }).catch(() => undefined);
  }
}
