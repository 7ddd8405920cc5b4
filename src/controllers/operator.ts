import { Applier } from '../kube/applier.ts';
import { direct } from '../kube/dialler.ts';
import { EventRecorder } from '../kube/events.ts';
import { hasFipsProvider } from '../kube/fips.ts';
import { Rush } from '../kube/rush.ts';
import { awsOnDemand } from './aws/on-demand.ts';
import { backupController } from './backup/controller.ts';
import { appliedCaches, startCaches } from './caches.ts';
import { ClusterApiWatches } from './cluster-api-watches.ts';
import type { Context, Settings } from './context.ts';
import { definitionReadersController } from './definition-readers.ts';
import { deploymentController } from './deployment/controller.ts';
import { encryptionController } from './encryption/controller.ts';
import { etcdController } from './etcd/controller.ts';
import { fleetController } from './fleet/controller.ts';
import { addonsController } from './guest/addons/controller.ts';
import { servingCertificateController } from './guest/approval-controller.ts';
import { clusterConfigController } from './guest/cluster-config-controller.ts';
import { guestConfigController } from './guest/config-controller.ts';
import { Guests } from './guest/guests.ts';
import { guestHealthController } from './guest/health-controller.ts';
import { projectController } from './guest/project-controller.ts';
import { hostedClusterController } from './hosted-cluster/controller.ts';
import { hostedControlPlaneController } from './hosted-control-plane/controller.ts';
import { machineController } from './machine/controller.ts';
import { detectManagement } from './management.ts';
import { fleetMetrics } from './metrics/fleet.ts';
import { nodePoolController } from './node-pool/controller.ts';
import { poolNodesController } from './pool-nodes/controller.ts';
import { portForwarder } from './port-forwarder.ts';
import { Releases } from './release/releases.ts';
import { rotationController } from './rotation/controller.ts';
import { routerController } from './router/controller.ts';
import { activatorController } from './sleep/activator-controller.ts';
import { sleepController } from './sleep/controller.ts';
import { ActivatorLink } from './sleep/link.ts';
import { UserObjects } from './user-objects.ts';

const controllers = [
  hostedClusterController,
  hostedControlPlaneController,
  routerController,
  etcdController,
  sleepController,
  activatorController,
  backupController,
  guestConfigController,
  clusterConfigController,
  addonsController,
  projectController,
  guestHealthController,
  encryptionController,
  rotationController,
  servingCertificateController,
  nodePoolController,
  poolNodesController,
  machineController,
  definitionReadersController,
  fleetController,
  awsOnDemand,
];

/** What they act on belongs to no shard. */
const ofFirstOperator = [deploymentController];

/** Runs every controller until the signal aborts. */
export async function runOperator(settings: Settings, signal: AbortSignal): Promise<void> {
  const context = await startContext(settings, signal);
  settings.meter?.lead(() => fleetMetrics(context));
  settings.log.info('caches are in sync; starting the controllers');
  const own = [...controllers, ...(settings.shard ? [] : ofFirstOperator)];
  await Promise.all(own.map((make) => make(context).run(signal)));
}

/** Resolves once the caches are in sync. */
export async function startContext(settings: Settings, signal: AbortSignal): Promise<Context> {
  const { client, log } = settings;
  const caches = await startCaches(settings, signal);
  await Promise.all(Object.values(caches).map((cache) => cache.waitForSync(signal)));

  const applier = new Applier(client, appliedCaches(caches));
  const pods = settings.portForward ? await portForwarder({ client, caches, log }, signal) : direct;
  return {
    ...settings,
    signal,
    caches,
    applier,
    activator: new ActivatorLink(caches, pods, signal),
    pods,
    releases: await Releases.start({ ...settings, caches, applier, signal }),
    rush: new Rush(),
    assignsUserIDs: settings.assignsUserIDs || (await detectManagement(client, signal)).assignsUserIDs,
    events: new EventRecorder(client, 'hypershift-operator', log),
    clusterApi: new ClusterApiWatches({ ...settings, signal }),
    userObjects: new UserObjects({ client, log, signal }),
    hasFipsProvider: hasFipsProvider(),
    guests: new Guests(log, signal, { dialler: pods, onReply: settings.meter?.repliesOf('hosted') }),
  };
}
