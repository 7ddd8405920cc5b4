import { hostPort } from '../../api/addresses.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { usagePorts } from '../../api/ports.ts';
import { kubeApiserver } from '../../control-plane/components/kube-apiserver.ts';
import { systemNamespace } from '../../guest/node-daemon.ts';
import { Client } from '../../kube/client.ts';
import { isRecord, parseJson } from '../../kube/json.ts';
import { keyOf } from '../../kube/keys.ts';
import { isServing } from '../../kube/readiness.ts';
import { pods } from '../../kube/resources.ts';
import type { Usage } from '../../sleep/use.ts';
import { allMachines } from '../all-machines.ts';
import type { Context } from '../context.ts';
import { briefly } from '../guest/conditions.ts';
import { podsIn } from '../lookup.ts';
import { hostnameOf } from '../machine/node-match.ts';

// Whether a cluster has been unused for long enough, and may lose its machines.

export interface Idleness {
  /** 0 if it may sleep now. */
  checkInMs: number;
  obstacle?: string | undefined;
}

interface Terms {
  limitMs: number;
  awakeMs: number;
  mayEvict: boolean;
}

const recheckMs = 60_000;
/** The API server sends its events in batches, so the meter learns of a request this much later. */
const lagMs = 1500;

/** The meters are asked only when the cluster could be due, so a busy one costs a request in each period. */
export async function checkIdleness(
  context: Context,
  object: HostedControlPlane,
  { limitMs, awakeMs, mayEvict }: Terms,
): Promise<Idleness> {
  if (awakeMs < limitMs) return { checkInMs: limitMs - awakeMs };
  const { namespace = '' } = object.metadata;
  const retry = { checkInMs: Math.min(limitMs, recheckMs) };
  try {
    const idleMs = Math.min(...(await readMeters(context, namespace)).map((each) => each.idleMs)) - lagMs;
    if (idleMs < limitMs) return { checkInMs: limitMs - idleMs };
    const pod = mayEvict ? undefined : await usersPod(context, object);
    const fix = 'Set spec.sleep.evictWorkloads to let it sleep all the same';
    return pod
      ? { ...retry, obstacle: `It is idle, but its machines run the pod ${pod}. ${fix}` }
      : { checkInMs: 0 };
  } catch (error) {
    context.signal.throwIfAborted();
    return { ...retry, obstacle: `Cannot tell whether it is idle: ${briefly(error)}` };
  }
}

/** For a cluster whose API server still runs, so that the activator sees none of its clients. */
export async function wasUsedSince(context: Context, namespace: string, since: number): Promise<boolean> {
  const readings = await readMeters(context, namespace).catch(() => []);
  // The time of a decision is cut to the second.
  return readings.some(({ idleMs, used }) => used && Date.now() - idleMs > since + 1000 + lagMs);
}

/** At least one reading. An API server that is starting or stopping has no whole record, and counts as not idle. */
async function readMeters({ caches, pods: dialler, signal }: Context, namespace: string): Promise<Usage[]> {
  const blank = { idleMs: 0, used: false };
  const readings = podsIn(caches, namespace, kubeApiserver.name).map(async (pod) => {
    if (!isServing(pod)) return blank;
    const server = `http://${hostPort(pod.status?.podIP ?? '', usagePorts.report)}`;
    const client = new Client({ server }, { timeoutMs: 3000, maxResponseBytes: 1024, dialler });
    const reply = parseJson(await client.request({ path: '/', signal }).finally(() => client.close()));
    return isRecord(reply) && typeof reply.idleMs === 'number'
      ? { idleMs: reply.idleMs, used: reply.used === true }
      : blank;
  });
  return readings.length > 0 ? Promise.all(readings) : [blank];
}

/** One that would be lost with the machines. Nodes that no pool made stay, and so do their pods. */
async function usersPod(context: Context, object: HostedControlPlane): Promise<string | undefined> {
  const { guests, signal } = context;
  const hosts = new Set((await allMachines(context, object)).map(hostnameOf));
  if (hosts.size === 0) return undefined;
  const guest = guests.get(object.metadata.namespace ?? '');
  if (!guest) throw new Error('its API server is not connected');
  const fieldSelector = `metadata.namespace!=${systemNamespace},status.phase!=Succeeded,status.phase!=Failed,spec.nodeName!=`;
  for await (const { items } of guest.client.pages(pods, { fieldSelector, signal })) {
    const pod = items.find(({ spec }) => hosts.has(spec?.nodeName));
    if (pod) return keyOf(pod.metadata).slice(0, 320);
  }
  return undefined;
}
