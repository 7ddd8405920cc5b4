import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { create } from 'tar';
import { awsEndpointServices } from '../../api/aws-endpoint-service.ts';
import { hostedClusters } from '../../api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import { machines } from '../../api/machine.ts';
import { controlPlaneNamespace } from '../../api/names.ts';
import { nodeGroups } from '../../api/node-group.ts';
import { nodePools } from '../../api/node-pool.ts';
import { routes } from '../../control-plane/published-objects.ts';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { listing, readScene, type Scene } from '../../diagnosis/scene.ts';
import { anyOperatorSelector } from '../../install/operator.ts';
import { servedResources, servedVersions } from '../../kube/discovery.ts';
import { isRecord, parseJson } from '../../kube/json.ts';
import { keyOf } from '../../kube/keys.ts';
import {
  configMaps,
  deployments,
  endpointSlices,
  events,
  networkPolicies,
  nodes,
  persistentVolumeClaims,
  podDisruptionBudgets,
  type Resource,
  secrets,
  services,
  statefulSets,
  storageClasses,
} from '../../kube/resources.ts';
import { blameFlag } from '../blame-flag.ts';
import type { ConnectionFlags } from '../flags.ts';
import { type Management, requireCluster, requireInstalled, withManagement } from '../management-cluster.ts';
import { summarise } from '../status/summary.ts';
import { clusterDetails } from '../status/text.ts';
import { print, warn } from '../terminal.ts';
import { Collector } from './collector.ts';
import { collectGuest } from './guest.ts';
import { scrubber } from './redaction.ts';

export interface DumpFlags extends ConnectionFlags {
  name: string;
  namespace: string;
  artifactDir: string;
  archiveDump: boolean;
  dumpGuestCluster?: boolean;
}

const archiveName = 'hypershift-dump.tar.gz';
const entries = ['status.txt', 'errors.txt', 'namespaces', 'cluster-scoped-resources', 'hosted-cluster'];

const ofControlPlane: Resource[] = [
  hostedControlPlanes,
  machines,
  nodeGroups,
  awsEndpointServices,
  deployments,
  statefulSets,
  services,
  endpointSlices,
  routes,
  persistentVolumeClaims,
  networkPolicies,
  podDisruptionBudgets,
  configMaps,
  secrets,
  events,
];

export function dumpCluster(flags: DumpFlags): Promise<void> {
  const { name, namespace, artifactDir } = flags;
  return withManagement(flags, async (management) => {
    await requireInstalled(management);
    const cluster = await requireCluster(management, { name, namespace });
    await blameFlag('--artifact-dir', () => prepareFolder(artifactDir));
    const read = listing(management.client, management.signal);
    const scene = await readScene(cluster, read);
    const inside = { namespace: controlPlaneNamespace(cluster.metadata) };
    // A spec that is invalid has not been handed down, so the two may differ.
    const proxies = [cluster, ...((await read(hostedControlPlanes, inside)) ?? [])]
      .map(({ spec }) => spec.configuration?.proxy)
      .flatMap((proxy) => [proxy?.httpProxy, proxy?.httpsProxy]);
    const scrub = scrubber((await read(secrets, inside)) ?? [], proxies);
    const collector = new Collector(management, artifactDir, scrub);

    const status = clusterDetails(summarise(cluster, scene.pools), scene, diagnose(scene));
    await collector.write(['status.txt'], `${status.join('\n')}\n`);
    await collectCluster(management, collector, scene);
    await collectOperator(collector, scene);
    const ofGuest = flags.dumpGuestCluster
      ? await collectGuest(management, scene, join(artifactDir, 'hosted-cluster'), scrub)
      : [];

    const failures = [...collector.failures, ...ofGuest];
    if (failures.length > 0) {
      await collector.write(['errors.txt'], `${failures.join('\n')}\n`);
      warn(`not all could be read; see ${join(artifactDir, 'errors.txt')}`);
    }
    const archive = join(artifactDir, archiveName);
    if (flags.archiveDump)
      await create(
        { cwd: artifactDir, file: archive, gzip: true, mode: 0o600, portable: true },
        presentIn(artifactDir),
      );
    print(`Wrote the dump of ${keyOf(cluster.metadata)} to ${flags.archiveDump ? archive : artifactDir}`);
  });
}

function presentIn(folder: string): string[] {
  return [...entries, archiveName].filter((entry) => existsSync(join(folder, entry)));
}

async function prepareFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const [taken] = presentIn(folder);
  if (taken)
    throw new Error(`${join(folder, taken)} exists. Give another folder, so that two dumps are not mixed`);
}

async function collectCluster(
  { client, signal }: Management,
  collector: Collector,
  { cluster, pools }: Scene,
): Promise<void> {
  const { name, namespace } = cluster.metadata;
  const uids = [cluster, ...pools].map(({ metadata }) => metadata.uid);
  await collector.objects(hostedClusters, { namespace, fieldSelector: `metadata.name=${name}` });
  await collector.objects(nodePools, { namespace }, ({ spec }) => spec.clusterName === name);
  await collector.objects(events, { namespace }, ({ involvedObject }) => uids.includes(involvedObject.uid));
  await collector.objects(nodes, {});
  await collector.objects(storageClasses, {});
  if (!cluster.status?.state) return;

  const inside = { namespace: controlPlaneNamespace(cluster.metadata) };
  const [clusterApi] = await servedVersions(client, 'cluster.x-k8s.io', signal);
  const ofClusterApi = clusterApi ? await servedResources(client, clusterApi, signal) : [];
  for (const resource of [...ofControlPlane, ...ofClusterApi.filter(({ namespaced }) => namespaced)])
    await collector.objects(resource, inside);
  await collector.podsWithLogs(inside);
}

/** By which a line of the operator's log says what it is about. */
const subjectFields = ['key', 'guest', 'namespace', 'cluster', 'release', 'hostingCluster'];

/** A dump may go to the cluster's owner, so lines about other clusters are left out. */
async function collectOperator(
  collector: Collector,
  { cluster, pools, operators = [] }: Scene,
): Promise<void> {
  const inside = controlPlaneNamespace(cluster.metadata);
  const own = [
    inside,
    cluster.spec.release.image,
    ...[cluster, ...pools].map(({ metadata }) => keyOf(metadata)),
  ];
  const isRelevant = (line: string): boolean => {
    const entry = parseJson(line);
    const subjects = subjectFields.flatMap((field) =>
      isRecord(entry) && typeof entry[field] === 'string' ? entry[field] : [],
    );
    return (
      subjects.length === 0 || subjects.some((each) => own.includes(each) || each.startsWith(`${inside}/`))
    );
  };
  for (const {
    metadata: { namespace },
  } of operators) {
    await collector.objects(deployments, { namespace, labelSelector: anyOperatorSelector });
    await collector.podsWithLogs({ namespace, labelSelector: anyOperatorSelector }, isRelevant);
  }
}
