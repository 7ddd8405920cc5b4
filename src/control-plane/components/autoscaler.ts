import { group } from '../../api/names.ts';
import { flags } from '../../kube/container.ts';
import { programCommand } from '../../release/own-image.ts';
import type { Component, Rendering } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { kubeconfigKey, kubeconfigs } from '../credentials.ts';
import { managementAccess } from '../management-access.ts';
import { secretMount } from '../mounts.ts';
import { clusterApiPod } from './cluster-api.ts';
import { kubeApiserver } from './kube-apiserver.ts';

const name = 'cluster-autoscaler';
const port = 8085;
const kubeconfig = secretMount(kubeconfigs.autoscaler.secret);

export const autoscaler: Component = {
  name,
  needs: [kubeApiserver],
  runs: (spec) => spec.autoscaler === true,
  render: (controlPlane) => {
    const { clusterApi } = controlPlane.platform;
    return clusterApi ? clusterApiPod(name, clusterApi.autoscaler, controlPlane) : builtin(controlPlane);
  },
};

function builtin({ namespace, ownImage, spec }: ControlPlane): Rendering {
  return {
    serviceAccount: name,
    objects: managementAccess(name, namespace, [
      { apiGroups: [group], resources: ['machines', 'nodegroups'], verbs: ['list', 'watch'] },
      { apiGroups: [group], resources: ['nodegroups/status'], verbs: ['patch'] },
    ]),
    containers: [
      {
        name,
        image: ownImage,
        command: [
          ...programCommand('autoscaler'),
          ...flags({
            namespace,
            kubeconfig: `${kubeconfig.path}/${kubeconfigKey}`,
            'health-port': port,
            settings: JSON.stringify(spec.autoscaling ?? {}),
          }),
        ],
        ports: { metrics: port },
        mounts: [kubeconfig],
        health: { port, live: '/healthz', ready: '/readyz' },
        requests: { cpu: '10m', memory: '48Mi' },
      },
    ],
  };
}
