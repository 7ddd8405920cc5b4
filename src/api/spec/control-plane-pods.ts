import * as z from 'zod';
import {
  freeForm,
  integer,
  intOrString,
  list,
  optionalChoice,
  options,
  text,
  textMap,
  texts,
} from '../fields.ts';

export const taintEffects = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;

export const tolerations = list(
  'Taints of management nodes that control-plane pods tolerate.',
  z
    .object({
      key: text('The key of the taint. Empty, with operator Exists, matches all.'),
      operator: optionalChoice('Whether the value must match. In effect Equal.', ['Exists', 'Equal']),
      value: text('The value of the taint.'),
      effect: optionalChoice('The effect of the taint. Empty matches all.', taintEffects),
      tolerationSeconds: integer('How long a pod stays after a NoExecute taint appears.'),
    })
    .partial(),
  25,
);

const quantities = z.record(z.string(), intOrString('An amount, such as 500m or 2Gi.'));

const probe = z
  .object({
    initialDelaySeconds: integer('The wait before the first check.', 0),
    periodSeconds: integer('The time between checks.', 1),
    timeoutSeconds: integer('How long one check may take.', 1),
    failureThreshold: integer('How many checks in a row must fail.', 1),
  })
  .partial();

const resources = options('What a container asks for, and may use.', {
  requests: quantities.describe('What is set aside for it, by resource name.'),
  limits: quantities.describe('The most that it may use, by resource name.'),
});

const podSettings = options('Settings for the pods of one component.', {
  resources: resources.describe('The resources of the main container.'),
  sidecarResources: z
    .record(z.string(), resources)
    .describe('The resources of other containers, by name, such as konnectivity-server.'),
  goRuntime: options("The garbage collector of the main container's program, if that is written in Go.", {
    memoryLimit: text('GOMEMLIMIT, such as 3GiB. In effect 90% of the memory limit.'),
    gcPercent: integer('GOGC. -1 collects only at the memory limit.', -1),
  }),
  priorityClassName: text('The priority class of the pods.'),
  nodeSelector: textMap('Labels that a management node needs, besides those of spec.nodeSelector.'),
  tolerations,
  labels: textMap('Labels to add to the pods, besides spec.labels.'),
  affinity: freeForm("A pod's affinity, as Kubernetes defines it."),
  securityContext: freeForm("A pod's security context, as Kubernetes defines it. It must stay restricted."),
  probes: options('The timing of health checks.', {
    startup: probe.describe('The check that holds back the other two while the container starts.'),
    liveness: probe.describe('The check that restarts the container.'),
    readiness: probe.describe('The check that takes the pod out of service.'),
  }),
  extraArgs: texts('Flags to add to the command, each written --name=value.'),
});

export const controlPlane = options("Placement, resources and flags of the control plane's pods.", {
  defaults: podSettings.describe('Settings for every component.'),
  components: z
    .record(z.string(), podSettings)
    .describe('Settings by component name, such as kube-apiserver. They win over the defaults.'),
  restartDate: text('Any text. Changing it restarts every component.'),
  images: textMap("Images to run in place of the release's, by component name."),
});

export type Resources = z.output<typeof resources>;
export type PodSettings = z.output<typeof podSettings>;
export type ControlPlaneSettings = z.output<typeof controlPlane>;
