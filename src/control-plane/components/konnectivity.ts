// Upstream's Konnectivity server. The tunnel server stays in front of it, for the dials that end on the management side.
import { flags } from '../../kube/container.ts';
import { eitherLayout } from '../../release/image-layout.ts';
import { certificates } from '../certificates.ts';
import type { ContainerSpec } from '../component.ts';
import { certificateMount, type Mount } from '../mounts.ts';
import { publishedServices } from '../publishing.ts';

// Its defaults are taken by other sidecars.
const ports = { health: 2041, admin: 2042 };
const tls = certificateMount(certificates.tunnelServer);

const socketIn = ({ path }: Mount): string => `${path}/proxy-server.sock`;

/** How the tunnel server reaches it. */
export function konnectivityFlags(sockets: Mount): string[] {
  return flags({ 'konnectivity-socket': socketIn(sockets), 'konnectivity-admin-port': ports.admin });
}

export function konnectivityServer(image: string, serverCount: number, sockets: Mount): ContainerSpec {
  const { port, targetPort } = publishedServices.Konnectivity;
  return {
    name: 'proxy-server',
    image,
    command: [
      'proxy-server',
      ...flags({
        mode: 'http-connect',
        'uds-name': socketIn(sockets),
        'delete-existing-uds-file': true,
        'server-port': 0,
        'agent-port': port,
        'health-port': ports.health,
        'admin-port': ports.admin,
        'cluster-cert': tls.cert,
        'cluster-key': tls.key,
        'cluster-ca-cert': tls.ca,
        'server-count': serverCount,
        'proxy-strategies': 'destHost,default',
        // By default it would choose the agent of a dead node for an hour.
        'keepalive-time': '10s',
      }),
    ],
    env: [eitherLayout],
    ports: { [targetPort]: port },
    mounts: [tls, sockets],
    // Its /readyz waits for an agent, and a cluster may have no nodes.
    health: { port: ports.health, live: '/healthz', ready: '/healthz' },
    requests: { cpu: '10m', memory: '32Mi' },
  };
}
