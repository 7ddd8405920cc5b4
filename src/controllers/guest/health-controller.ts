import { findCondition, no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { hostnameOf } from '../../api/publishing.ts';
import { isStopped } from '../../api/sleep.ts';
import { kubeconfigKey, kubeconfigs } from '../../control-plane/credentials.ts';
import { isRestricted } from '../../control-plane/publishing.ts';
import { systemNamespace } from '../../guest/node-daemon.ts';
import { Client } from '../../kube/client.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { isApiError } from '../../kube/errors.ts';
import { parseInlineKubeconfig } from '../../kube/kubeconfig.ts';
import { microTime } from '../../kube/lease-lock.ts';
import { isReady } from '../../kube/readiness.ts';
import { type Lease, leases, manifest, serviceAccounts } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { checkedSpec } from '../checked-spec.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { isRolloutPending } from '../hosted-control-plane/state.ts';
import { controlPlaneIn } from '../lookup.ts';
import { recheckMs } from '../recheck.ts';
import { writeStatus } from '../status.ts';
import { failureOf } from '../verdicts.ts';
import { apiService } from './api-service.ts';
import { briefly, goesWithoutSaying, guestConditions, waitingVerdict } from './conditions.ts';
import { checkNames } from './external-dns.ts';
import { checkFips } from './fips.ts';
import { type Guest, guestRequestLimits } from './guests.ts';
import { checkIssuer } from './issuer-probe.ts';

// No watch tells whether a network path works, so these two are probed.
const healthyIntervalMs = 30_000;
const firstRetryMs = 250;
const nodesToTry = 3;

/** Checks the paths from users to the API server, and from it to the nodes. Its key is the control-plane namespace. */
export function guestHealthController(context: Context): Controller {
  const { caches, guests } = context;
  const controller = controllerOf(context, {
    name: 'guest-health',
    workers: 256,
    restMs: firstRetryMs,
    reconcile: async (namespace, current) => {
      const object = controlPlaneIn(caches, namespace);
      return object && reconcile(current, object, namespace);
    },
  });
  caches.controlPlanes.onChange((object, previous) => {
    if (
      !previous ||
      isSetUp(object) !== isSetUp(previous) ||
      isRolloutPending(object) !== isRolloutPending(previous) ||
      object.metadata.generation !== previous.metadata.generation
    ) {
      controller.enqueue(object.metadata.namespace ?? '');
    }
  });
  guests.on('nodes', (namespace) => controller.enqueue(namespace));
  return controller;
}

/** Whether the API server is up and has answered our writes, so that a probe can mean that users' will work too. */
function isSetUp(object: HostedControlPlane): boolean {
  // A probe would wake it.
  if (isStopped(object.status?.state)) return false;
  return (findCondition(object, guestConditions.configured)?.status ?? 'Unknown') !== 'Unknown';
}

async function reconcile(context: Context, object: HostedControlPlane, namespace: string): Promise<Result> {
  const guest = context.guests.withNodes(namespace);
  const waiting = findCondition(object, guestConditions.configured)?.message;
  const conditions = isSetUp(object)
    ? (
        await Promise.all([
          probePublished(context, object),
          probeTunnel(context, object, guest),
          checkIssuer(context, object),
        ])
      ).flat()
    : [guestConditions.reachable, guestConditions.tunnel].map((type) => waitingVerdict(type, waiting));
  if (checkedSpec(object.spec).fips) conditions.push(await checkFips(context, object));
  if (conditions.every((each) => goesWithoutSaying(object, each)))
    return { requeueAfterMs: healthyIntervalMs };
  const nodeCount = guest?.nodes.list().length ?? object.status?.nodeCount;
  const written = await writeStatus(
    context,
    context.caches.controlPlanes,
    object,
    { conditions, nodeCount },
    'hypershift-guest-health',
  );
  return { requeueAfterMs: Math.min(...conditions.map(({ type }) => nextProbeMs(written, type))) };
}

function nextProbeMs(object: HostedControlPlane, type: string): number {
  const condition = findCondition(object, type);
  if (condition?.status !== 'False') return healthyIntervalMs;
  return recheckMs(condition, firstRetryMs, healthyIntervalMs);
}

async function probePublished(context: Context, object: HostedControlPlane): Promise<Verdict[]> {
  const names = await checkNames(object);
  if (!names) return [await probeEndpoint(context, object)];
  // A probe through the Service would not notice this.
  const lacksName = names.missing.includes(hostnameOf(object.spec, 'APIServer') ?? '');
  return [
    lacksName ? { ...names.verdict, type: guestConditions.reachable } : await probeEndpoint(context, object),
    names.verdict,
  ];
}

/** Does what a user would: takes the published kubeconfig, and opens a new connection with it. */
async function probeEndpoint(
  { caches, dialler, pods, signal }: Context,
  object: HostedControlPlane,
): Promise<Verdict> {
  const { namespace } = object.metadata;
  const type = guestConditions.reachable;
  const kubeconfig = secretValue(
    caches.secrets.get({ namespace, name: kubeconfigs.admin.secret }),
    kubeconfigKey,
  );
  if (!kubeconfig) return no(type, 'KubeconfigWaitingForCreate', 'Waiting for the kubeconfig');
  // Where the published address is closed to the operator, the same credentials are tried on the Service.
  const service = isRestricted(object.spec) ? apiService(caches, namespace) : undefined;
  const connection = { ...parseInlineKubeconfig(kubeconfig), ...service };
  const client = new Client(connection, { ...guestRequestLimits, dialler: service ? pods : dialler });
  try {
    // Until the controller manager has made this account, a user's first pod would be refused.
    const account = await client.get(serviceAccounts, { namespace: 'default', name: 'default' }, { signal });
    if (!account) return no(type, 'WaitingForAvailable', 'Waiting for the default service account');
    // A real write, because an etcd that is out of space still reads, and passes its own probes.
    await client.apply(leases, probeLease(), { signal });
    return yes(type);
  } catch (error) {
    const failure = `Cannot use the API server at ${connection.server} (${briefly(error)}).`;
    return isApiError(error)
      ? no(
          type,
          'RequestRefused',
          `${failure} It answers, so see its log: etcd may be full, or a webhook failing.`,
        )
      : no(
          type,
          'EndpointUnreachable',
          `${failure} It must lead to the management cluster, from the operator too.`,
        );
  } finally {
    client.close();
  }
}

function probeLease(): Lease {
  return manifest(leases, {
    metadata: { name: 'hypershift-probe', namespace: systemNamespace },
    spec: { renewTime: microTime() },
  });
}

async function probeTunnel(
  { signal }: Context,
  object: HostedControlPlane,
  guest: Guest | undefined,
): Promise<Verdict> {
  const type = guestConditions.tunnel;
  if (!guest)
    return (
      findCondition(object, type) ?? unknown(type, 'StatusUnknown', 'The nodes have not been listed yet')
    );
  const candidates = guest.nodes.list().filter(isReady).slice(0, nodesToTry);
  if (candidates.length === 0) return unknown(type, 'NoWorkerNodesAvailable', 'No node is Ready');
  for (const { metadata } of candidates) {
    const path = `/api/v1/nodes/${encodeURIComponent(metadata.name)}/proxy/healthz`;
    if (!(await failureOf(guest.client.request({ path, signal })))) return yes(type);
  }
  const fix =
    'Check the konnectivity-agent pods in kube-system, and that the kubelets have serving certificates.';
  return no(
    type,
    'KubeletUnreachable',
    `The API server cannot reach a kubelet, so logs and exec fail. ${fix}`,
  );
}
