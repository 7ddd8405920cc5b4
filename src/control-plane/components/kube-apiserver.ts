import { flags } from '../../kube/container.ts';
import { identity } from '../api-server/identity.ts';
import { networking } from '../api-server/networking.ts';
import { settings } from '../api-server/settings.ts';
import { storage } from '../api-server/storage.ts';
import type { Component } from '../component.ts';
import { publishedServices } from '../publishing.ts';
import { etcd } from './etcd.ts';
import { egress, tunnelServer } from './tunnel-server.ts';

export const kubeApiserver: Component = {
  name: 'kube-apiserver',
  needs: [etcd],
  render: (controlPlane) => {
    const { release, network } = controlPlane;
    const port = network.podPort;
    const parts = [networking, storage, identity, settings].map((part) => part(controlPlane));
    return {
      objects: [egress.config, ...parts.flatMap(({ objects = [] }) => objects)],
      containers: [
        {
          name: 'kube-apiserver',
          image: release.images['kube-apiserver'],
          command: [
            '/usr/local/bin/kube-apiserver',
            ...flags({
              'authorization-mode': 'Node,RBAC',
              'enable-admission-plugins': 'NodeRestriction',
              'enable-bootstrap-token-auth': true,
              'allow-privileged': true,
              'egress-selector-config-file': egress.file,
              'enable-aggregator-routing': true,
              // Otherwise open watches hold a stopping pod until it is killed.
              'shutdown-watch-termination-grace-period': '2s',
              'shutdown-send-retry-after': true,
              profiling: false,
            }),
            ...parts.flatMap((part) => part.flags),
          ],
          env: parts.flatMap(({ env = [] }) => env),
          ports: { [publishedServices.APIServer.targetPort]: port },
          mounts: [...parts.flatMap(({ mounts = [] }) => mounts), ...egress.mounts],
          // Restarting the API server would not bring etcd back.
          health: { port, scheme: 'HTTPS', live: '/livez?exclude=etcd', ready: '/readyz' },
          requests: { cpu: '50m', memory: '300Mi' },
          // The official binary carries this as a file capability, and cannot be executed without it.
          capabilities: ['NET_BIND_SERVICE'],
        },
        tunnelServer(controlPlane),
      ],
    };
  },
};
