import { fetchRecordName } from '../../api/names.ts';
import { environment, flags } from '../../kube/container.ts';
import { configMaps, manifest } from '../../kube/resources.ts';
import { programCommand } from '../../release/own-image.ts';
import { certificates } from '../certificates.ts';
import type { Component } from '../component.ts';
import { managementAccess } from '../management-access.ts';
import { certificateMount } from '../mounts.ts';
import { ignitionPodPort, publishedServices } from '../publishing.ts';
import { ownTlsFlags } from '../setting-flags.ts';
import { kubeApiserver } from './kube-apiserver.ts';

const name = 'ignition-server';
const port = ignitionPodPort;
const metricsPort = 8080;
const tls = certificateMount(certificates.ignitionServer);

export const ignitionServer: Component = {
  name,
  follows: [kubeApiserver],
  render: ({ namespace, ownImage, spec }) => ({
    serviceAccount: name,
    objects: [
      ...managementAccess(name, namespace, [
        { apiGroups: [''], resources: ['configmaps'], verbs: ['list', 'watch'] },
        { apiGroups: [''], resources: ['configmaps'], resourceNames: [fetchRecordName], verbs: ['patch'] },
      ]),
      manifest(configMaps, { metadata: { name: fetchRecordName } }),
    ],
    containers: [
      {
        name,
        image: ownImage,
        command: [
          ...programCommand(name),
          ...flags({ namespace, port, 'tls-dir': tls.path }),
          ...ownTlsFlags({ spec }),
        ],
        // Not a flag, which an earlier image of ours that a cluster has pinned would refuse.
        env: environment({ METRICS_PORT: String(metricsPort) }),
        ports: { [publishedServices.Ignition.targetPort]: port, metrics: metricsPort },
        mounts: [tls],
        health: { port, scheme: 'HTTPS', live: '/healthz', ready: '/healthz' },
        requests: { cpu: '10m', memory: '32Mi' },
      },
    ],
  }),
};
