// The sidecar through which another maker's program reaches the hosted cluster's network, as its HTTP proxy.
import { hostPort } from '../../api/addresses.ts';
import { proxyEnvironment, proxySettings } from '../../api/proxy.ts';
import { environment, flags } from '../../kube/container.ts';
import { programCommand } from '../../release/own-image.ts';
import { certificates } from '../certificates.ts';
import type { Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { kubeconfigKey } from '../credentials.ts';
import { certificateMount, type Mount, secretFor, secretMount } from '../mounts.ts';
import { additionalCAs } from '../setting-references.ts';
import { tunnelEntrance } from './tunnel-server.ts';

const ports = { proxy: 8090, audit: 8091, health: 8092 };
const tls = certificateMount(certificates.tunnelClient);
const clusterProxy = secretMount('konnectivity-client-proxy');

/** Where the sidecar offers the tunnel server's audit relay. */
export const localAuditRelay = `127.0.0.1:${ports.audit}`;

/** `direct` has each host and port that the program dials itself. The kubeconfig is for looking up Services. */
export function tunnelClient(controlPlane: ControlPlane, kubeconfig: Mount, direct: string[]): Part {
  const { spec, inputs, ownImage } = controlPlane;
  const own = `http://127.0.0.1:${ports.proxy}`;
  const settings = proxySettings(spec);
  const onward = settings && { variables: proxyEnvironment(settings), ca: additionalCAs(inputs) };
  return {
    flags: [],
    env: environment({ HTTP_PROXY: own, HTTPS_PROXY: own, NO_PROXY: direct.join(',') }),
    objects: onward
      ? [
          secretFor(clusterProxy, {
            'variables.json': JSON.stringify(onward.variables),
            'ca.crt': onward.ca ?? '',
          }),
        ]
      : [],
    sidecars: [
      {
        name: 'konnectivity-proxy',
        image: ownImage,
        command: [
          ...programCommand('tunnel-client'),
          ...flags({
            server: hostPort(tunnelEntrance.host, tunnelEntrance.port),
            'tls-dir': tls.path,
            kubeconfig: `${kubeconfig.path}/${kubeconfigKey}`,
            'cluster-proxy': onward && `${clusterProxy.path}/variables.json`,
            port: ports.proxy,
            'audit-port': ports.audit,
            'health-port': ports.health,
          }),
        ],
        env: environment({ NODE_EXTRA_CA_CERTS: onward?.ca && `${clusterProxy.path}/ca.crt` }),
        mounts: [tls, kubeconfig, ...(onward ? [clusterProxy] : [])],
        health: { port: ports.health, live: '/healthz', ready: '/readyz' },
        requests: { cpu: '10m', memory: '32Mi' },
      },
    ],
  };
}
