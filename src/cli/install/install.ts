import { customResourceDefinitions } from '../../api/crds.ts';
import { isInstalledByUs } from '../../api/marks.ts';
import { inShard, shardLabelOf } from '../../api/shard.ts';
import { detectManagement } from '../../controllers/management.ts';
import { externalDNSObjects } from '../../install/external-dns.ts';
import {
  operatorObjects,
  operatorSelector,
  releaseInfoName,
  knowsShardsAnnotation,
} from '../../install/operator.ts';
import { keyOf } from '../../kube/keys.ts';
import { configMaps, crds, deployments, type KubeObject, pods, secrets } from '../../kube/resources.ts';
import { monitoringObjects } from '../../monitoring/scraping.ts';
import { operatorRules } from '../../platforms/cluster-api/rules.ts';
import type { Duration } from '../flags.ts';
import { findOperators, type Management, withManagement } from '../management-cluster.ts';
import { print, warn } from '../terminal.ts';
import { waitFor } from '../waiter.ts';
import { checkUsersSecret, grantObjects, pruneGrants } from './aws-grants.ts';
import { awsGrants } from './aws-settings.ts';
import { clusterApiDefinitions } from './cluster-api-sources.ts';
import { dnsRequest } from './dns-settings.ts';
import { completeDNSRequest, pruneExternalDNS } from './external-dns.ts';
import {
  mayBeUsers,
  monitoringResources,
  ownCrds,
  removeIfOurs,
  resourceOf,
  waitUntilGone,
} from './installed.ts';
import type { InstallFlags } from './options.ts';
import { checkFacilities, checkLines, isSandbox, requireImage } from './preflight.ts';
import { ownPullSecretName, pullSecretObjects, warnOfMissingPullSecret } from './pull-secret.ts';
import { crdStep, operatorStep } from './readiness.ts';
import { operatorSettings } from './settings.ts';
import { withoutForeign } from './shared-crds.ts';
import { hasSharedRouter } from './shared-router.ts';

export async function install(flags: InstallFlags): Promise<void> {
  const { namespace, shard, timeout, waitUntilAvailable } = flags;
  const settings = await operatorSettings(flags);
  const request = await dnsRequest(flags);
  const grants = await awsGrants(flags);
  const pullSecrets = await pullSecretObjects(flags);
  const ofClusterApi = await clusterApiDefinitions(flags);

  await withManagement({ ...flags, requestMs: timeout.ms }, async (management) => {
    const inSandbox = await isSandbox(management);
    if (inSandbox && flags.replicas === undefined) settings.replicas = Math.min(settings.replicas, 1);
    const detected = await detectManagement(management.client, management.signal);
    const assignsUserIDs = settings.assignsUserIDs || detected.assignsUserIDs;
    const dns = request && (await completeDNSRequest(management, namespace, request));
    const dnsObjects = dns ? externalDNSObjects({ ...settings, assignsUserIDs }, dns) : [];
    for (const grant of grants) await checkUsersSecret(management, namespace, grant);
    const objects = [
      ...operatorObjects({ ...settings, assignsUserIDs }, operatorRules()),
      ...[
        ...grantObjects(namespace, grants),
        ...pullSecrets,
        ...dnsObjects,
        ...(await monitors(management, flags)),
      ].map((each) => inShard(shard, each)),
    ];
    const existing = [...(await ownCrds(management, 'install')), ...(await liveCopies(management, objects))];
    await refuseConflicts(management, existing, flags);
    if (!inSandbox && flags.hypershiftImage === undefined) await requireImage(management);
    if (!inSandbox) print(checkLines(await checkFacilities(management)).join('\n'));
    if (!shard && !flags.sharedRouter && (await hasSharedRouter(management)))
      warn('without --shared-router, new clusters no longer go behind the shared router');
    // An uninstall may still be under way, and would take along whatever was applied now.
    const leaving = existing.filter(({ metadata }) => metadata.deletionTimestamp);
    await waitUntilGone(management, leaving, timeout);

    const definitions = [
      ...(await withoutForeign(management, customResourceDefinitions(), 'The operator ignores its objects')),
      ...(await withoutForeign(
        management,
        ofClusterApi,
        "A Cluster API manager that watches every namespace would also act on hosted clusters' machines",
      )),
    ];
    await establish(management, definitions, timeout);

    const users = existing.filter((live) => !isInstalledByUs(live) && !leaving.includes(live));
    const isUsers = ({ kind, metadata }: KubeObject): boolean =>
      users.some((live) => live.kind === kind && live.metadata.name === metadata.name);
    await applyAll(
      management,
      objects.filter((object) => !isUsers(object)),
    );
    if (settings.releaseInfo === undefined)
      await removeIfOurs(management, configMaps, { namespace, name: releaseInfoName });
    if (settings.pullSecret !== ownPullSecretName)
      await removeIfOurs(management, secrets, { namespace, name: ownPullSecretName });
    if (flags.podMonitors === false) await removeMonitors(management, namespace);
    await warnOfMissingPullSecret(management, settings);
    await pruneGrants(management, namespace, grants);
    if (!shard) await pruneExternalDNS(management, namespace, dnsObjects, dns?.secretName);
    if (waitUntilAvailable) await waitForOperator(management, flags);
  });
  print(`HyperShift is installed in the namespace ${namespace}.`);
}

async function monitors(
  management: Management,
  { namespace, shard, podMonitors: wanted, runbookUrl }: InstallFlags,
): Promise<KubeObject[]> {
  if (wanted === false) return [];
  const served = await monitoringResources(management);
  if (wanted && served.length === 0)
    throw new Error(
      '--pod-monitors: the Prometheus operator is not installed. For a plain Prometheus: hypershift monitoring scrape-config',
    );
  if (served.length > 0 && !runbookUrl && !shard)
    warn(
      'without --runbook-url, the links in alerts lead nowhere. Publish docs/runbooks.md, and give its address',
    );
  return monitoringObjects(namespace, runbookUrl, shard).filter((object) =>
    served.includes(resourceOf(object)),
  );
}

async function removeMonitors(management: Management, namespace: string): Promise<void> {
  for (const object of monitoringObjects(namespace))
    await removeIfOurs(management, resourceOf(object), { namespace, name: object.metadata.name });
}

async function liveCopies({ client, signal }: Management, objects: KubeObject[]): Promise<KubeObject[]> {
  const lookups = objects.map((object) => client.get(resourceOf(object), object.metadata, { signal }));
  return (await Promise.all(lookups)).filter((live) => live !== undefined);
}

async function refuseConflicts(
  management: Management,
  existing: KubeObject[],
  { namespace, shard }: InstallFlags,
): Promise<void> {
  const foreign = existing.find((live) => !isInstalledByUs(live) && !mayBeUsers(live));
  if (foreign) {
    const name = foreign.metadata.namespace ? keyOf(foreign.metadata) : foreign.metadata.name;
    throw new Error(
      `cannot install: ${foreign.kind} ${name} exists and is not ours. Nothing was changed. Remove it first.`,
    );
  }
  const operators = await findOperators(management);
  const rival = operators.find(
    (each) => each.metadata.namespace === namespace && shardLabelOf(each) !== shard,
  );
  if (rival)
    throw new Error(
      `cannot install in ${namespace}: the operator of another shard is there. Choose another --namespace.`,
    );
  const older = operators.find(({ metadata }) => !metadata.annotations?.[knowsShardsAnnotation]);
  if (shard && older)
    throw new Error(
      `cannot install a shard: the operator in ${older.metadata.namespace} is from before shards, and would take its clusters too. ` +
        'Update that one first, with hypershift install.',
    );
  const elsewhere = operators.find((each) => shardLabelOf(each) === shard)?.metadata.namespace;
  if (elsewhere !== undefined && elsewhere !== namespace) {
    throw new Error(
      `cannot install in ${namespace}: the operator is already in the namespace ${elsewhere}, and two would fight. ` +
        `Update it with --namespace ${elsewhere}, or uninstall first.`,
    );
  }
}

async function applyAll({ client, signal }: Management, objects: KubeObject[]): Promise<void> {
  for (const object of objects) await client.apply(resourceOf(object), object, { signal });
}

async function establish(
  management: Management,
  definitions: KubeObject[],
  timeout: Duration,
): Promise<void> {
  await applyAll(management, definitions);
  await waitFor(management, {
    goal: 'the CRDs to be established',
    timeout,
    watch(watches) {
      const watched = definitions.map(({ metadata }) => ({
        ...metadata,
        latest: watches.one(crds, metadata),
      }));
      return () => watched.map(({ name, latest }) => crdStep(name, latest()));
    },
  });
}

function waitForOperator(management: Management, { namespace, timeout }: InstallFlags): Promise<void> {
  return waitFor(management, {
    goal: 'the operator to be available',
    timeout,
    watch(watches) {
      const operators = watches.all(deployments, { namespace, labelSelector: operatorSelector });
      const operatorPods = watches.all(pods, { namespace, labelSelector: operatorSelector });
      return () => [operatorStep(operators()[0], operatorPods())];
    },
  });
}
