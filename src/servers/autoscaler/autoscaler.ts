import { nodeGroups, type NodeGroup } from '../../api/node-group.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { Controller, type Result } from '../../kube/controller.ts';
import { EventRecorder } from '../../kube/events.ts';
import { scaleDown, type Unneeded } from './scale-down.ts';
import { scaleUp } from './scale-up.ts';
import type { Settings } from './settings.ts';
import { startWatches, type Connections } from './watches.ts';
import { worldOf } from './world.ts';

const name = 'cluster-autoscaler';
/** Waits and time-outs end with no event to say so. */
const tickMs = { waiting: 2000, idle: 30_000 };
const eventsPerPass = 20;

/** Decides how large each pool should be, and writes that into its NodeGroup. The operator does the rest. */
export function startAutoscaler(
  connections: Connections,
  settings: Settings,
): { isReady: () => boolean; done: Promise<void> } {
  const { management, guest, log } = connections;
  const watches = startWatches(connections);
  const events = new EventRecorder(guest, name, log);
  let unneeded: Unneeded = new Map();

  async function write(
    { kind, apiVersion, metadata, status = {} }: NodeGroup,
    next: object,
    signal: AbortSignal,
  ): Promise<void> {
    if (contentHash(next) === contentHash(status)) return;
    // The version keeps a decision from landing on a group that has changed since.
    const { namespace, resourceVersion } = metadata;
    const body = {
      apiVersion,
      kind,
      metadata: { name: metadata.name, namespace, resourceVersion },
      status: next,
    };
    const written = watches.groups.observe(
      await management.apply(nodeGroups, body, { subresource: 'status', signal }),
    );
    const { replicas, surplus } = written.status ?? {};
    if (replicas !== status.replicas)
      log.info({ pool: metadata.name, from: status.replicas, to: replicas, surplus }, 'resized');
  }

  async function reconcile(_: string, signal: AbortSignal): Promise<Result> {
    // What was unneeded when a watch broke may be in use by now.
    if (watches.all.some(({ synced, lastError }) => !synced || lastError !== undefined)) {
      unneeded = new Map();
      return undefined;
    }
    const world = worldOf(watches.snapshot(), settings);
    const { growths, unhelped } = scaleUp(world, Math.random);
    unneeded = scaleDown(world, unneeded);
    for (const [index, object] of world.snapshot.groups.entries())
      await write(object, world.groups[index]?.status ?? {}, signal);

    for (const { group, pods } of growths) {
      for (const pod of pods.slice(0, eventsPerPass))
        events.record(
          pod,
          'Normal',
          'TriggeredScaleUp',
          `The pool ${group.name} grows to ${group.status.replicas} nodes`,
        );
    }
    for (const pod of unhelped.slice(0, eventsPerPass))
      events.record(
        pod,
        'Normal',
        'NotTriggerScaleUp',
        'It would fit on a new node of no pool that can grow',
      );
    return { requeueAfterMs: unneeded.size > 0 ? tickMs.waiting : tickMs.idle };
  }

  const controller = new Controller({ name, log, workers: 1, restMs: 1000, reconcile });
  for (const watch of watches.all) {
    watch.onChange(() => controller.enqueue(name));
    watch.onSync(() => controller.enqueue(name));
  }
  return {
    isReady: () => watches.all.every(({ synced }) => synced),
    done: controller.run(connections.signal),
  };
}
