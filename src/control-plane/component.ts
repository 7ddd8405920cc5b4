import type { EnvFromSource, EnvVar, PersistentVolumeClaimSpec } from 'kubernetes-types/core/v1.d.ts';
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import type { ControlPlaneState } from '../api/control-plane-state.ts';
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { labels } from '../api/names.ts';
import type { Health } from '../kube/container.ts';
import type { KubeObject } from '../kube/resources.ts';
import type { ControlPlane } from './control-plane.ts';
import type { DirectRoute } from './direct-routes.ts';
import type { Mount } from './mounts.ts';

export interface ContainerSpec {
  name: string;
  image: string;
  command: string[];
  env?: EnvVar[];
  envFrom?: EnvFromSource[];
  ports?: Record<string, number>;
  mounts: Mount[];
  health: Health;
  requests: { cpu: string; memory: string };
  capabilities?: string[];
  /** How long it goes on serving after its pod is deleted, before it is told to stop. */
  stopDelaySeconds?: number;
}

/** Runs to its end before the other containers start. */
export type InitContainerSpec = Omit<ContainerSpec, 'health' | 'ports' | 'stopDelaySeconds'>;

/** What is particular to a component. `render.ts` adds all that they share. */
export interface Rendering {
  containers: ContainerSpec[];
  initContainers?: InitContainerSpec[];
  objects?: KubeObject[];
  /** Where the component counts its own pods. */
  replicas?: number;
  /** From the deletion of a pod until it is killed, where Kubernetes' default is too long. */
  graceSeconds?: number;
  /** Only with this does the pod get a token for the management cluster. */
  serviceAccount?: string;
  /**
   * It connects to addresses that the spec chooses. Other pods reach only their own namespace and DNS.
   * Another maker's program has no dialler, so its network policy keeps it from metadata services.
   */
  dialsOut?: boolean | 'WithoutDialler';
  /** Makes it a StatefulSet. With `onDelete`, a controller of ours replaces its outdated pods. */
  storage?: { service: string; claim: string; spec: PersistentVolumeClaimSpec; onDelete?: boolean };
}

/** One concern's share of a container that has many. */
export interface Part {
  flags: string[];
  mounts?: Mount[];
  env?: EnvVar[];
  objects?: KubeObject[];
  sidecars?: ContainerSpec[];
  /** The webhooks of ours that it calls. */
  routes?: DirectRoute[];
  dialsOut?: boolean;
}

/** In their order. */
export function joinParts(parts: Part[]): Required<Part> {
  return {
    flags: parts.flatMap(({ flags }) => flags),
    mounts: parts.flatMap(({ mounts = [] }) => mounts),
    env: parts.flatMap(({ env = [] }) => env),
    objects: parts.flatMap(({ objects = [] }) => objects),
    sidecars: parts.flatMap(({ sidecars = [] }) => sidecars),
    routes: parts.flatMap(({ routes = [] }) => routes),
    dialsOut: parts.some(({ dialsOut }) => dialsOut),
  };
}

export interface Component {
  name: string;
  /** Its pods are made or changed only while these are rolled out, which orders both start-up and upgrades. */
  needs?: Component[];
  /** The same, but it does not wait for them at the cluster's first start. */
  follows?: Component[];
  /** Without this, every control plane has it. */
  runs?: (spec: HostedControlPlaneSpec, state: ControlPlaneState) => boolean;
  render: (controlPlane: ControlPlane) => Rendering;
}

export function podsOf(component: string): LabelSelector {
  return { matchLabels: { [labels.component]: component } };
}
