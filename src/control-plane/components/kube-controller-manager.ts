import { familyOf } from '../../api/addresses.ts';
import { flags } from '../../kube/container.ts';
import { certificates } from '../certificates.ts';
import type { Component } from '../component.ts';
import { kubeconfigs } from '../credentials.ts';
import { serviceAccountFields, serviceAccountKey, signerFields, signers } from '../keys.ts';
import { certificateMount, secretMount } from '../mounts.ts';
import type { Network } from '../network.ts';
import { settingFlags } from '../setting-flags.ts';
import { apiClient } from './api-client.ts';
import { kubeApiserver } from './kube-apiserver.ts';

const client = apiClient({
  port: 10257,
  kubeconfig: kubeconfigs.controllerManager,
  serving: certificates.controllerManagerServer,
});
const identity = certificateMount(certificates.controllerManager);
const signer = secretMount(signers.cluster);
const tokenKey = secretMount(serviceAccountKey);

function nodeRangeFlags({ podRanges }: Network): Record<string, string | number | boolean> {
  return {
    'allocate-node-cidrs': true,
    'cluster-cidr': podRanges.map(({ cidr }) => cidr).join(','),
    ...Object.fromEntries(
      podRanges.map(({ cidr, hostPrefix }) => [
        `node-cidr-mask-size-${familyOf(cidr).toLowerCase()}`,
        hostPrefix,
      ]),
    ),
  };
}

export const kubeControllerManager: Component = {
  name: 'kube-controller-manager',
  needs: [kubeApiserver],
  render: ({ release, network, platform, spec }) => ({
    containers: [
      {
        name: 'kube-controller-manager',
        image: release.images['kube-controller-manager'],
        command: [
          '/usr/local/bin/kube-controller-manager',
          ...client.flags,
          ...settingFlags({ spec, release }),
          ...flags({
            'cluster-name': spec.infraID,
            'cloud-provider': platform.externalCloudProvider ? 'external' : undefined,
            // `kubeadm join` finds the cluster through the signatures on cluster-info.
            controllers: '*,bootstrapsigner,tokencleaner',
            'use-service-account-credentials': true,
            // It makes an account and a token for each controller before any runs. The default of 30 spreads that over seconds.
            'kube-api-burst': 300,
            'root-ca-file': identity.ca,
            'service-account-private-key-file': `${tokenKey.path}/${serviceAccountFields.key}`,
            'cluster-signing-cert-file': `${signer.path}/${signerFields.cert}`,
            'cluster-signing-key-file': `${signer.path}/${signerFields.key}`,
            'cluster-signing-duration': spec.pki?.signingDuration || undefined,
            'service-cluster-ip-range': network.serviceCIDRs.join(','),
            ...(network.allocateNodeCIDRs && nodeRangeFlags(network)),
            // It makes this folder if it is missing, and the file system is read-only.
            'flex-volume-plugin-dir': '/etc',
          }),
        ],
        mounts: [...client.mounts, identity, signer, tokenKey],
        ports: client.ports,
        health: client.health,
        requests: { cpu: '20m', memory: '80Mi' },
      },
    ],
  }),
};
