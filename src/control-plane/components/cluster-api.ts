// The pods of a cluster whose machines Cluster API makes. Each watches only the control-plane namespace.
import { imageOf } from '../../release/releases.ts';
import { withTrust } from '../additional-trust.ts';
import type { Component, Rendering } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { managementAccess } from '../management-access.ts';
import type { ClusterApiParts, ClusterApiProgram } from '../platform-parts.ts';
import { kubeApiserver } from './kube-apiserver.ts';

function partsOf({ platform, spec }: ControlPlane): ClusterApiParts {
  if (!platform.clusterApi)
    throw new Error(`Cluster API has no provider for this ${spec.platform.type} cluster`);
  return platform.clusterApi;
}

export function clusterApiPod(
  name: string,
  { image, rules, objects = [], mounts = [], ...container }: ClusterApiProgram,
  { namespace, release }: ControlPlane,
): Rendering {
  return {
    serviceAccount: name,
    objects: [...managementAccess(name, namespace, rules), ...objects],
    containers: [
      {
        name,
        image: imageOf(release, image),
        ...container,
        mounts,
        requests: { cpu: '10m', memory: '60Mi' },
      },
    ],
  };
}

export const clusterApiManager: Component = {
  name: 'cluster-api',
  needs: [kubeApiserver],
  runs: (spec) => spec.clusterAPI === true,
  render: (controlPlane) =>
    clusterApiPod(clusterApiManager.name, partsOf(controlPlane).manager, controlPlane),
};

/** It needs nothing of the hosted cluster, and can end instances while that is down. */
export const clusterApiProvider: Component = {
  name: 'capi-provider',
  runs: (spec) => spec.clusterAPI === true,
  render: (controlPlane) => {
    const { name } = clusterApiProvider;
    const program = withTrust(`${name}-ca`, partsOf(controlPlane).provider, controlPlane.inputs);
    return { ...clusterApiPod(name, program, controlPlane), dialsOut: 'WithoutDialler' };
  },
};
