import { tunnelPorts } from '../../api/ports.ts';
import { environment, flags } from '../../kube/container.ts';
import { toYaml } from '../../kube/yaml.ts';
import { konnectivityImages } from '../../release/konnectivity.ts';
import { programCommand } from '../../release/own-image.ts';
import { auditRelayFlags } from '../api-server/audit-webhook.ts';
import { certificates } from '../certificates.ts';
import { componentService } from '../component-service.ts';
import type { ContainerSpec, Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import type { DirectRoute } from '../direct-routes.ts';
import { certificateMount, configMapFor, configMount, scratchMount } from '../mounts.ts';
import { publishedServices } from '../publishing.ts';
import { replicasOf } from '../replicas.ts';
import { konnectivityFlags, konnectivityServer } from './konnectivity.ts';

const tls = certificateMount(certificates.tunnelServer);
const metricsClient = certificateMount(certificates.metrics);
const socketFolder = scratchMount('konnectivity');
const socket = `${socketFolder.path}/server.sock`;
const config = configMount('kas-egress-selector');

/** What the API server needs in order to dial through the tunnel. */
export const egress = {
  file: `${config.path}/config.yaml`,
  mounts: [config, socketFolder],
  config: configMapFor(config, {
    'config.yaml': toYaml({
      apiVersion: 'apiserver.k8s.io/v1beta1',
      kind: 'EgressSelectorConfiguration',
      // Webhooks given by URL use `controlplane`. Dialled directly, they would open the management network to a tenant.
      egressSelections: ['cluster', 'controlplane'].map((name) => ({
        name,
        connection: { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName: socket } } },
      })),
    }),
  }),
};

/** Where the control plane's other pods enter the tunnel. */
export const tunnelEntrance = { host: 'konnectivity-server-local', port: 8090 };

export function tunnel(
  controlPlane: ControlPlane,
  routes: DirectRoute[],
): Required<Pick<Part, 'objects' | 'sidecars'>> {
  const { release, spec, state } = controlPlane;
  const count = replicasOf('kube-apiserver', spec, state);
  const own = tunnelServer(controlPlane, routes, count);
  const upstream = konnectivityImages(release.images);
  const { port, targetPort } = publishedServices.Konnectivity;
  const entrance = componentService(tunnelEntrance, 'kube-apiserver', 'tunnel-clients');
  return {
    objects: [egress.config, ...(spec.openShiftAPI ? [entrance] : [])],
    sidecars: upstream
      ? [
          { ...own, command: [...own.command, ...konnectivityFlags(socketFolder)] },
          konnectivityServer(upstream.server, count, socketFolder),
        ]
      : [{ ...own, ports: { [targetPort]: port, ...own.ports } }],
  };
}

function tunnelServer(controlPlane: ControlPlane, routes: DirectRoute[], count: number): ContainerSpec {
  const { ownImage, network, spec } = controlPlane;
  const scrapes = certificates.metrics.isNeeded(controlPlane);
  return {
    name: 'konnectivity-server',
    image: ownImage,
    command: [
      ...programCommand('tunnel-server'),
      ...flags({
        socket,
        'agent-port': publishedServices.Konnectivity.port,
        'health-port': tunnelPorts.health,
        'server-count': count,
        'tls-dir': tls.path,
        ...(spec.openShiftAPI && {
          'client-port': tunnelEntrance.port,
          'client-name': certificates.tunnelClient.commonName,
        }),
      }),
      ...auditRelayFlags(controlPlane),
      ...routes.flatMap(({ asked, dialled }) =>
        flags({ 'direct-route': `${asked.host}:${asked.port}=${dialled.host}:${dialled.port}` }),
      ),
    ],
    // Not flags, which an earlier image of ours that a cluster has pinned would refuse.
    env: scrapes
      ? environment({ API_SERVER_PORT: String(network.podPort), METRICS_CLIENT_DIR: metricsClient.path })
      : [],
    ports: {
      metrics: tunnelPorts.health,
      ...(spec.openShiftAPI && { 'tunnel-clients': tunnelEntrance.port }),
    },
    mounts: [tls, socketFolder, ...(scrapes ? [metricsClient] : [])],
    health: { port: tunnelPorts.health, live: '/healthz', ready: '/readyz' },
    requests: { cpu: '10m', memory: '32Mi' },
  };
}
