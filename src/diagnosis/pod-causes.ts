// Why a control plane's pod does not run.
import type { ContainerStatus } from 'kubernetes-types/core/v1';
import { isFinished } from '../kube/readiness.ts';
import type { KubeObject, PersistentVolumeClaim, Pod } from '../kube/resources.ts';
import { type Cause, describeObject, kubectlOn } from './cause.ts';
import { lastWarning, type Scene } from './scene.ts';

const pullReasons = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];

export function podCause(scene: Scene, pod: Pod): Cause | undefined {
  if (pod.metadata.deletionTimestamp || isFinished(pod)) return undefined;
  const scheduling = pod.status?.conditions?.find(({ type }) => type === 'PodScheduled');
  if (!pod.spec?.nodeName) {
    // While a volume is made for the node that was chosen, the pod keeps its last refusal.
    const hasPlace = unboundClaim(scene, pod)?.metadata.annotations?.['volume.kubernetes.io/selected-node'];
    const refusal = scheduling?.status === 'False' && !hasPlace ? (scheduling.message ?? '') : undefined;
    // A claim that waits for its pod to be placed is not why the pod has no place.
    const isAboutVolumes =
      refusal === undefined || /unbound|persistent ?volume|volumes to bind/i.test(refusal);
    return (
      (isAboutVolumes ? volumeCause(scene, pod, refusal !== undefined) : undefined) ??
      unschedulable(pod, refusal)
    );
  }
  const containers = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
  return containers.map((each) => containerCause(scene, pod, each)).find(Boolean);
}

function unschedulable(pod: Pod, refusal: string | undefined): Cause | undefined {
  if (refusal === undefined) return undefined;
  const remedies: [RegExp, string][] = [
    [/Insufficient|Too many pods/, 'Add management nodes, or lower the requests in spec.controlPlane'],
    [
      /volume node affinity|PersistentVolume's node affinity/,
      'Bring back a management node in the zone of its volume',
    ],
    [/anti-affinity/, 'Add a management node in another zone: replicas never share one'],
    [
      /node affinity\/selector/,
      "Label a management node to match the cluster's nodeSelector or affinity, or correct those",
    ],
    [/taint/, 'Add a toleration to the cluster, or remove the taint'],
    [/unschedulable/, 'Uncordon a management node'],
  ];
  return {
    kind: 'Unschedulable',
    object: describeObject(pod),
    problem: `It cannot be scheduled: ${refusal.replace(/ (no new claims to deallocate, )?preemption:.*/s, '')}`,
    next:
      remedies.find(([pattern]) => pattern.test(refusal))?.[1] ?? 'Add a management node that can take it',
  };
}

function unboundClaim(scene: Scene, pod: Pod): PersistentVolumeClaim | undefined {
  const names = pod.spec?.volumes?.map(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName);
  return scene.claims?.find(
    ({ metadata, status }) => names?.includes(metadata.name) && status?.phase !== 'Bound',
  );
}

/** How long a provisioner may take before its silence is a fault. */
const provisioningMs = 60_000;

function volumeCause(scene: Scene, pod: Pod, isRefused: boolean): Cause | undefined {
  const claim = unboundClaim(scene, pod);
  if (!claim) return undefined;
  const cause = (why: string, next: string): Cause => ({
    kind: 'UnboundVolume',
    object: describeObject(claim),
    problem: `The volume is unbound, because ${why}`,
    next,
  });
  const wanted = claim.spec?.storageClassName;
  if (!wanted && isRefused)
    return cause(
      'it names no storage class, and none is the default',
      'Run: kubectl annotate storageclass NAME storageclass.kubernetes.io/is-default-class=true',
    );
  if (wanted && scene.storageClasses?.every(({ metadata }) => metadata.name !== wanted))
    return cause(
      `there is no storage class "${wanted}"`,
      `Create that class, or create the cluster again with --etcd-storage-class (there are: ${scene.storageClasses.map(({ metadata }) => metadata.name).join(', ') || 'none'})`,
    );
  const warning = lastWarning(scene, claim);
  if (warning === undefined && ageMs(claim) < provisioningMs) return undefined;
  return cause(
    warning ? `provisioning failed: ${warning}` : 'no provisioner has answered',
    `Check the CSI driver of the storage class "${wanted}". See: ${kubectlOn('describe', claim)}`,
  );
}

export function ageMs({ metadata }: KubeObject): number {
  return Date.now() - Date.parse(metadata.creationTimestamp ?? '');
}

function containerCause(scene: Scene, pod: Pod, container: ContainerStatus): Cause | undefined {
  const { name, image, ready, restartCount, state, lastState } = container;
  const { reason = '', message = reason } = state?.waiting ?? {};
  const object = describeObject(pod);
  const { namespace } = scene.cluster.metadata;
  if (pullReasons.includes(reason))
    return {
      kind: 'ImagePull',
      object,
      problem: `The image ${image} cannot be pulled: ${message.replace(/^.*(?:failed to resolve reference "[^"]*"|ErrImagePull): /s, '')}`,
      next: /unauthorized|denied|401|403/i.test(message)
        ? `Add credentials for its registry to the Secret ${namespace}/${scene.cluster.spec.pullSecret.name}`
        : 'Push or mirror that image, or correct its name in the release or the override, and check that management nodes reach its registry',
    };
  if (reason.startsWith('Create') || reason === 'RunContainerError')
    return {
      kind: 'CannotStart',
      object,
      problem: `Its container ${name} cannot start: ${message}`,
      next: `See: ${kubectlOn('describe', pod)}`,
    };
  const ended = state?.terminated ?? lastState?.terminated;
  if (ready || restartCount === 0 || !ended) return undefined;
  if (ended.reason === 'OOMKilled')
    return {
      kind: 'OutOfMemory',
      object,
      problem: `Its container ${name} ran out of memory`,
      next: 'Raise its memory limit in spec.controlPlane',
    };
  return {
    kind: 'CrashLoop',
    object,
    problem: `Its container ${name} exited with code ${ended.exitCode}, and is not ready after ${restartCount} restart${restartCount > 1 ? 's' : ''}`,
    next: `Read: ${kubectlOn('logs', pod)} -c ${name} --previous`,
  };
}
