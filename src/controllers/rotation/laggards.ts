// What in a hosted cluster still has the credentials of an earlier stage.
import { labels } from '../../api/names.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import type { FindSecret } from '../../control-plane/keys.ts';
import { kubeadmRevision } from '../../guest/kubeadm.ts';
import { covers } from '../../kube/applier.ts';
import { keyOf } from '../../kube/keys.ts';
import { isReady } from '../../kube/readiness.ts';
import { type DaemonSet, daemonSets, isKind, type Node } from '../../kube/resources.ts';
import { credentialsOf } from '../../node-config/worker.ts';
import type { Caches } from '../caches.ts';
import { desiredObjects } from '../guest/desired-objects.ts';
import type { Guest } from '../guest/guests.ts';
import { nodeCredentials } from '../node-pool/payload.ts';
import { firstFew } from '../verdicts.ts';

function isOurs({ metadata }: Node): boolean {
  return (
    metadata.labels?.[labels.nodePool] !== undefined && metadata.labels[labels.revision] !== kubeadmRevision
  );
}

export function laggingNodes(guest: Guest, controlPlane: ControlPlane, find: FindSecret): string | undefined {
  const wanted = credentialsOf(nodeCredentials(controlPlane, find));
  const stale = guest.nodes.list().filter(({ metadata }) => metadata.labels?.[labels.credentials] !== wanted);
  const names = (nodes: Node[]): string => firstFew(nodes.map(({ metadata }) => metadata.name).toSorted());
  const ours = stale.filter(isOurs);
  if (ours.some(isReady)) return `the nodes ${names(ours)}`;
  if (ours.length > 0)
    return `the nodes ${names(ours)}, which are not Ready and would be locked out. Repair or delete them`;
  // That others still trust the old CA is their owner's affair.
  if (stale.length === 0 || controlPlane.state.rotation?.stage === 'DropOld') return undefined;
  const task = controlPlane.state.rotation?.kind === 'ca' ? 'Join each again' : "Restart each one's kubelet";
  return `the nodes ${names(stale)}, which no pool updates. ${task}, then run: kubectl label node NAME --overwrite ${labels.credentials}=${wanted}`;
}

export function laggingDaemons(caches: Caches, guest: Guest, controlPlane: ControlPlane): string | undefined {
  const isCurrent = ({ metadata, spec }: DaemonSet): boolean => {
    const live = guest.objects
      .flatMap((cache) => cache.get(metadata) ?? [])
      .find((each) => isKind(daemonSets, each));
    const {
      observedGeneration,
      desiredNumberScheduled: count = 0,
      updatedNumberScheduled = 0,
      numberReady = 0,
    } = live?.status ?? {};
    return (
      live !== undefined &&
      covers(live.spec?.template.metadata, spec?.template.metadata) &&
      observedGeneration === live.metadata.generation &&
      updatedNumberScheduled === count &&
      numberReady === count
    );
  };
  const lagging = desiredObjects(caches, controlPlane, guest).find(
    (each) => isKind(daemonSets, each) && !isCurrent(each),
  );
  return lagging && `the DaemonSet ${keyOf(lagging.metadata)}`;
}
