// Reads an AdmissionReview down to the places where its object names an image.
import * as z from 'zod';
import { isRecord } from '../../kube/json.ts';

const containers = z.array(z.object({ name: z.string().optional(), image: z.string().optional() })).nullish();
const podSpec = z.object({
  containers,
  initContainers: containers,
  ephemeralContainers: containers,
  volumes: z
    .array(
      z.object({
        name: z.string().optional(),
        image: z.object({ reference: z.string().optional() }).nullish(),
      }),
    )
    .nullish(),
  imagePullSecrets: z.array(z.object({ name: z.string().optional() })).nullish(),
  serviceAccountName: z.string().optional(),
});

const object = z.object({
  metadata: z.object({
    deletionTimestamp: z.string().nullish(),
    finalizers: z.array(z.string()).nullish(),
    ownerReferences: z.array(z.object({ controller: z.boolean().optional() })).nullish(),
  }),
  spec: z.unknown().optional(),
  status: z.object({ phase: z.string().optional() }).nullish(),
});

const template = ['template', 'spec'];
/** Where each resource has its pod's spec, below `spec`. */
const podSpecPaths = new Map([
  ['pods', []],
  ['cronjobs', ['jobTemplate', 'spec', ...template]],
  ...['deployments', 'replicasets', 'replicationcontrollers', 'daemonsets', 'statefulsets', 'jobs'].map(
    (plural): [string, string[]] => [plural, template],
  ),
]);

export const admissionReview = z.object({
  request: z.object({
    uid: z.string().max(128),
    namespace: z.string().regex(/^[-a-z\d]{1,63}$/),
    resource: z.object({ resource: z.string().max(253) }),
    subResource: z.string().optional(),
    object,
    oldObject: object.nullish(),
  }),
});

export type AdmissionRequest = z.output<typeof admissionReview>['request'];

export interface Slot {
  /** A JSON pointer. */
  path: string;
  image: string;
  /** An update leaves it as it was. */
  isUnchanged: boolean;
  isVolume: boolean;
}

export interface Workload {
  namespace: string;
  slots: Slot[];
  isPod: boolean;
  /** A Deployment that finds its ReplicaSet changed makes another, for ever. Other controllers write theirs back. */
  mayBeChanged: boolean;
  /** A pod that will never run again is losing a finalizer. */
  isBeingReleased: boolean;
  pullSecrets: { name?: string | undefined }[];
  serviceAccount: string;
}

export function workloadOf(request: AdmissionRequest): Workload {
  const { namespace, resource, subResource, object: now, oldObject: old } = request;
  const steps = podSpecPaths.get(resource.resource);
  if (!steps) throw new Error(`${JSON.stringify(resource.resource)} is not a kind of workload`);

  const isPod = steps.length === 0;
  const fields = subResource === 'ephemeralcontainers' ? (['ephemeralContainers'] as const) : mainFields;
  const pod = podSpecOf(now.spec, steps);
  const before = new Map(imagesOf(podSpecOf(old?.spec, steps), fields).map(({ id, image }) => [id, image]));
  const slots = imagesOf(pod, fields).map(({ id, path, image, isVolume }) => ({
    path: ['', 'spec', ...steps, path].join('/'),
    image,
    isVolume,
    isUnchanged: before.get(id) === image,
  }));

  const isOver =
    Boolean(old?.metadata.deletionTimestamp) || ['Succeeded', 'Failed'].includes(old?.status?.phase ?? '');
  const losesFinalizer = (now.metadata.finalizers?.length ?? 0) < (old?.metadata.finalizers?.length ?? 0);
  return {
    namespace,
    // A template may leave its image for another controller to fill in. A pod may not.
    slots: slots.filter(({ image }) => image.trim() !== ''),
    isPod,
    mayBeChanged: isPod || !now.metadata.ownerReferences?.some(({ controller }) => controller),
    isBeingReleased: isPod && !subResource && isOver && losesFinalizer,
    pullSecrets: pod.imagePullSecrets ?? [],
    serviceAccount: pod.serviceAccountName || 'default',
  };
}

const mainFields = ['initContainers', 'containers', 'volumes'] as const;
type Field = (typeof mainFields)[number] | 'ephemeralContainers';
type PodSpec = z.output<typeof podSpec>;

function podSpecOf(spec: unknown, steps: string[]): PodSpec {
  const found = steps.reduce((value, step) => (isRecord(value) ? value[step] : undefined), spec);
  const { data } = podSpec.safeParse(found ?? {});
  if (!data) throw new Error("the pod's spec is malformed");
  return data;
}

function imagesOf(pod: PodSpec, fields: readonly Field[]): (Omit<Slot, 'isUnchanged'> & { id: string })[] {
  return fields.flatMap((field) =>
    (pod[field] ?? []).map(({ name, image }, index) => ({
      id: `${field}/${name}`,
      isVolume: field === 'volumes',
      path: `${field}/${index}/image${field === 'volumes' ? '/reference' : ''}`,
      image: (typeof image === 'string' ? image : image?.reference) ?? '',
    })),
  );
}
