import { flags } from '../../kube/container.ts';
import { authentication } from '../api-server/authentication.ts';
import { encryption, readiness } from '../api-server/encryption.ts';
import { identity } from '../api-server/identity.ts';
import { imageAdmission, imageAdmissionPlugins } from '../api-server/image-admission.ts';
import { networking } from '../api-server/networking.ts';
import { settings } from '../api-server/settings.ts';
import { storage } from '../api-server/storage.ts';
import { type Component, joinParts } from '../component.ts';
import { openShiftAPIRoute } from '../direct-routes.ts';
import { namedCertificateFlags } from '../named-certificates.ts';
import { publishedServices } from '../publishing.ts';
import { replicasOf } from '../replicas.ts';
import { etcdGate, hasGate } from './etcd-gate.ts';
import { etcd } from './etcd.ts';
import { egress, tunnel } from './tunnel-server.ts';

// How long a deleted replica serves on, so that every node has stopped sending it new connections.
const shutdownDelaySeconds = 5;

export const kubeApiserver: Component = {
  name: 'kube-apiserver',
  needs: [etcd],
  render: (controlPlane) => {
    const { release, network, spec, state } = controlPlane;
    const replicated = replicasOf('kube-apiserver', spec, state) > 1;

    const port = network.podPort;
    const parts = joinParts(
      [
        networking,
        storage,
        encryption,
        identity,
        authentication,
        namedCertificateFlags,
        imageAdmission,
        settings,
      ].map((part) => part(controlPlane)),
    );
    const toNodes = tunnel(controlPlane, [
      ...parts.routes,
      ...(spec.openShiftAPI ? [openShiftAPIRoute] : []),
    ]);
    const sidecars = [
      ...toNodes.sidecars,
      ...(hasGate(controlPlane) ? [etcdGate(controlPlane)] : []),
      ...parts.sidecars,
    ];
    return {
      dialsOut:
        parts.dialsOut || spec.etcd.managementType === 'Unmanaged' || Boolean(spec.auditWebhook?.name),
      objects: [...toNodes.objects, ...parts.objects],
      containers: [
        {
          name: 'kube-apiserver',
          image: release.images['kube-apiserver'],
          command: [
            '/usr/local/bin/kube-apiserver',
            ...flags({
              'authorization-mode': 'Node,RBAC',
              'enable-admission-plugins': ['NodeRestriction', ...imageAdmissionPlugins(controlPlane)].join(
                ',',
              ),
              'enable-bootstrap-token-auth': true,
              'allow-privileged': true,
              'egress-selector-config-file': egress.file,
              'enable-aggregator-routing': true,
              // Otherwise open watches hold a stopping pod until it is killed.
              'shutdown-watch-termination-grace-period': '2s',
              'shutdown-delay-duration': replicated ? `${shutdownDelaySeconds}s` : undefined,
              // Where there are other replicas, it sends its clients to them with GOAWAY and turns no request down.
              'shutdown-send-retry-after': !replicated,
              profiling: false,
            }),
            ...parts.flags,
          ],
          env: parts.env,
          ports: { [publishedServices.APIServer.targetPort]: port },
          mounts: [...parts.mounts, ...egress.mounts],
          // Restarting the API server would not bring etcd back.
          health: {
            port,
            scheme: 'HTTPS',
            live: '/livez?exclude=etcd',
            ...readiness(controlPlane, sidecars),
          },
          requests: { cpu: '50m', memory: '300Mi' },
          // The official binary carries this as a file capability, and cannot be executed without it.
          capabilities: ['NET_BIND_SERVICE'],
        },
        ...sidecars.map((each) => (replicated ? { ...each, stopDelaySeconds: shutdownDelaySeconds } : each)),
      ],
    };
  },
};
