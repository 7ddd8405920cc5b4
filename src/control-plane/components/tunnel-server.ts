import { environment, flags } from '../../kube/container.ts';
import { configMaps, manifest } from '../../kube/resources.ts';
import { toYaml } from '../../kube/yaml.ts';
import { programCommand } from '../../release/own-image.ts';
import { auditRelayFlags } from '../api-server/audit-webhook.ts';
import { certificates } from '../certificates.ts';
import type { ContainerSpec } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import type { DirectRoute } from '../direct-routes.ts';
import { certificateMount, configMount, scratchMount } from '../mounts.ts';
import { publishedServices } from '../publishing.ts';
import { replicasOf } from '../replicas.ts';

const tunnelHealthPort = 8092;
const tls = certificateMount(certificates.tunnelServer);
const metricsClient = certificateMount(certificates.metrics);
const socketFolder = scratchMount('konnectivity');
const socket = `${socketFolder.path}/server.sock`;
const config = configMount('kas-egress-selector');

/** What the API server needs in order to dial through the tunnel. */
export const egress = {
  file: `${config.path}/config.yaml`,
  mounts: [config, socketFolder],
  config: manifest(configMaps, {
    metadata: { name: config.name },
    data: {
      'config.yaml': toYaml({
        apiVersion: 'apiserver.k8s.io/v1beta1',
        kind: 'EgressSelectorConfiguration',
        // Webhooks given by URL use `controlplane`. Dialled directly, they would open the management network to a tenant.
        egressSelections: ['cluster', 'controlplane'].map((name) => ({
          name,
          connection: { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName: socket } } },
        })),
      }),
    },
  }),
};

export function tunnelServer(controlPlane: ControlPlane, routes: DirectRoute[]): ContainerSpec {
  const { ownImage, network, spec, state } = controlPlane;
  const scrapes = certificates.metrics.isNeeded(controlPlane);
  const { port, targetPort } = publishedServices.Konnectivity;
  return {
    name: 'konnectivity-server',
    image: ownImage,
    command: [
      ...programCommand('tunnel-server'),
      ...flags({
        socket,
        'agent-port': port,
        'health-port': tunnelHealthPort,
        'server-count': replicasOf('kube-apiserver', spec, state),
        'tls-dir': tls.path,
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
    ports: { [targetPort]: port, metrics: tunnelHealthPort },
    mounts: [tls, socketFolder, ...(scrapes ? [metricsClient] : [])],
    health: { port: tunnelHealthPort, live: '/healthz', ready: '/readyz' },
    requests: { cpu: '10m', memory: '32Mi' },
  };
}
