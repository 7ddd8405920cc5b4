import type { Container } from 'kubernetes-types/core/v1.d.ts';
import { fieldEnv, flags, probes, unprivileged } from '../kube/container.ts';
import { manifest, secrets, type KubeObject } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import { eitherLayout } from '../release/image-layout.ts';
import { programCommand } from '../release/own-image.ts';
import { tunnelProtocol } from '../router/haproxy-config.ts';
import { diallingDaemon, type ProxyInput } from './cluster-proxy.ts';
import { nonRoot, systemNamespace } from './node-daemon.ts';

const name = 'konnectivity-agent';
export const tunnelAgentRef = { name, namespace: systemNamespace };
const tlsFolder = '/etc/konnectivity';
const node = [fieldEnv('NODE_NAME', 'spec.nodeName'), fieldEnv('NODE_IP', 'status.hostIP')];

export interface TunnelAgentInput extends ProxyInput {
  ownImage: string;
  /** The image of upstream's agent, if that takes the place of ours. */
  konnectivityAgent?: string | undefined;
  tunnel: { host: string; port: number; serverName: string; cert: string; key: string; ca: string };
}

export function tunnelAgent(input: TunnelAgentInput): KubeObject[] {
  const { tunnel, konnectivityAgent } = input;
  return [
    manifest(secrets, {
      metadata: tunnelAgentRef,
      data: encodeData({ 'tls.crt': tunnel.cert, 'tls.key': tunnel.key, 'ca.crt': tunnel.ca }),
    }),
    diallingDaemon(input, tunnel, {
      name,
      // A rotation must know when every agent has them.
      config: [tunnel.cert, tunnel.ca],
      // On the node's network, so that logs and exec work when the pod network does not.
      pod: {
        securityContext: nonRoot,
        volumes: [{ name: 'tls', secret: { secretName: name } }],
        // It ends only at a second SIGTERM, which no kubelet sends.
        ...(konnectivityAgent && { terminationGracePeriodSeconds: 1 }),
      },
      container: {
        ...(konnectivityAgent ? upstream(konnectivityAgent, input) : builtin(input)),
        volumeMounts: [{ name: 'tls', mountPath: tlsFolder, readOnly: true }],
        resources: { requests: { cpu: '10m', memory: '32Mi' } },
        securityContext: unprivileged(),
      },
    }),
  ];
}

function builtin({ ownImage, tunnel }: TunnelAgentInput): Omit<Container, 'name'> {
  return {
    image: ownImage,
    command: [
      ...programCommand('tunnel-agent'),
      ...flags({
        'server-host': tunnel.host,
        'server-port': tunnel.port,
        'server-name': tunnel.serverName,
        'tls-dir': tlsFolder,
      }),
    ],
    env: node,
  };
}

function upstream(image: string, { tunnel }: TunnelAgentInput): Omit<Container, 'name'> {
  const health = { host: '127.0.0.1', port: 2041 };
  return {
    image,
    command: [
      'proxy-agent',
      '--agent-identifiers=host=$(NODE_IP)&host=$(NODE_NAME)',
      ...flags({
        'proxy-server-host': tunnel.host,
        'proxy-server-port': tunnel.port,
        // It can ask for no other name than the one that it dials, which a router may share among services.
        'alpn-proto': tunnelProtocol,
        'ca-cert': `${tlsFolder}/ca.crt`,
        'agent-cert': `${tlsFolder}/tls.crt`,
        'agent-key': `${tlsFolder}/tls.key`,
        'health-server-host': health.host,
        'health-server-port': health.port,
        'admin-server-port': health.port + 1,
        // It dials only while it lacks a server, and then reaches one at random.
        'sync-interval': '250ms',
        'sync-interval-cap': '5s',
        // The server hangs up on pings that come more often than every 30 s.
        'keepalive-time': '35s',
      }),
    ],
    env: [...node, eitherLayout],
    ...probes({ ...health, live: '/healthz', ready: '/healthz' }),
  };
}
