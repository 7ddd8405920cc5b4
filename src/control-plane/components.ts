import type { ControlPlaneState } from '../api/control-plane-state.ts';
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import type { Component } from './component.ts';
import { autoscaler } from './components/autoscaler.ts';
import { cloudControllerManager } from './components/cloud-controller-manager.ts';
import { clusterApiManager, clusterApiProvider } from './components/cluster-api.ts';
import { etcd } from './components/etcd.ts';
import { ignitionServer } from './components/ignition-server.ts';
import { kubeApiserver } from './components/kube-apiserver.ts';
import { kubeControllerManager } from './components/kube-controller-manager.ts';
import { kubeScheduler } from './components/kube-scheduler.ts';
import { oauthServer } from './components/oauth-server.ts';
import { openShiftApiserver } from './components/openshift-apiserver.ts';
import { router } from './components/router.ts';

/** Every part of a control plane, each after those that it needs. */
export const components: Component[] = [
  router,
  etcd,
  kubeApiserver,
  kubeControllerManager,
  kubeScheduler,
  openShiftApiserver,
  cloudControllerManager,
  ignitionServer,
  oauthServer,
  autoscaler,
  clusterApiManager,
  clusterApiProvider,
];

export function componentsOf(spec: HostedControlPlaneSpec, state: ControlPlaneState): Component[] {
  return components.filter(({ runs }) => runs?.(spec, state) ?? true);
}

/** The components that must be rolled out before this one's pods are changed. */
export function awaitedBy({ needs = [], follows = [] }: Component, initialized = false): Component[] {
  return initialized ? [...needs, ...follows] : needs;
}
