import { findCondition, no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { hostnameOf } from '../../api/publishing.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { isReady } from '../../kube/readiness.ts';
import { checkedSpec } from '../checked-spec.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { isRolloutPending } from '../hosted-control-plane/state.ts';
import { controlPlaneIn } from '../lookup.ts';
import { recheckMs } from '../recheck.ts';
import { writeStatus } from '../status.ts';
import { failureOf } from '../verdicts.ts';
import { goesWithoutSaying, guestConditions, waitingVerdict } from './conditions.ts';
import { isSetUp, probeEndpoint } from './endpoint-probe.ts';
import { checkNames } from './external-dns.ts';
import { checkFips } from './fips.ts';
import type { Guest } from './guests.ts';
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
  // What the probes found is out of date, and the change has queued another round.
  if (isSetUp(object) && !isSetUp(controlPlaneIn(context.caches, namespace))) return undefined;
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
