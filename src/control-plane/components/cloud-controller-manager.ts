import { cloudControllerLease } from '../../guest/cloud-controller-access.ts';
import { flags } from '../../kube/container.ts';
import { imageOf } from '../../release/releases.ts';
import { withTrust } from '../additional-trust.ts';
import { certificates } from '../certificates.ts';
import type { Component } from '../component.ts';
import { kubeconfigs } from '../credentials.ts';
import { tlsFlags } from '../setting-flags.ts';
import { apiClient } from './api-client.ts';
import { kubeApiserver } from './kube-apiserver.ts';

const name = 'cloud-controller-manager';
const client = apiClient({
  port: 10258,
  kubeconfig: kubeconfigs.cloudController,
  serving: certificates.cloudControllerServer,
});

export const cloudControllerManager: Component = {
  name,
  needs: [kubeApiserver],
  runs: (spec) => spec.cloudController === true,
  render: ({ inputs, platform: { cloudController }, release, spec }) => {
    if (!cloudController)
      throw new Error(`the platform ${spec.platform.type} has no cloud controller manager`);
    const program = withTrust(`${name}-ca`, cloudController, inputs);
    return {
      dialsOut: 'WithoutDialler',
      objects: program.objects,
      containers: [
        {
          name,
          image: imageOf(release, program.image),
          command: [
            ...program.command,
            ...client.flags,
            // Not the feature gates: it knows few of them, and exits on any other.
            ...tlsFlags({ spec }),
            ...flags({
              'cluster-name': spec.infraID,
              // The pod network does not use the cloud's routes.
              'configure-cloud-routes': false,
              // With them it would need to make tokens for any service account.
              'use-service-account-credentials': false,
              'leader-elect-resource-name': cloudControllerLease,
            }),
          ],
          env: program.env,
          mounts: [...client.mounts, ...program.mounts],
          ports: client.ports,
          health: client.health,
          requests: { cpu: '20m', memory: '60Mi' },
        },
      ],
    };
  },
};
