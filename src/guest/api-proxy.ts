import { isIP } from 'node:net';
import type { Container } from 'kubernetes-types/core/v1.d.ts';
import { familyOf, hostPort } from '../api/addresses.ts';
import { apiProxyHealthPort } from '../api/ports.ts';
import { flags, probes, unprivileged } from '../kube/container.ts';
import { configMaps, manifest, type KubeObject } from '../kube/resources.ts';
import { programCommand } from '../release/own-image.ts';
import { tcpDefaults } from '../router/haproxy-defaults.ts';
import type { AddonInput } from './addon-input.ts';
import { diallingDaemon, isProxied, type ProxyInput } from './cluster-proxy.ts';
import { fixedEndpoints } from './fixed-endpoints.ts';
import { nonRoot, systemNamespace } from './node-daemon.ts';

const name = 'kube-apiserver-proxy';

export interface ApiProxyInput extends AddonInput, ProxyInput {
  /** What the API server puts behind the `kubernetes` Service. */
  advertised: { host: string; port: number };
  /** Names the cluster to a router that others share. */
  routeID?: string | undefined;
}

function haproxyConfig({ apiServer, advertised, routeID }: ApiProxyInput): string {
  if (!/^[\w.:-]+$/.test(apiServer.host))
    throw new Error(`${JSON.stringify(apiServer.host)} is not a host name`);
  const named = isIP(apiServer.host) === 0;
  return `global
  maxconn 4000
  nbthread 1
${tcpDefaults}
${named ? 'resolvers node\n  parse-resolv-conf\n' : ''}frontend health
  mode http
  bind ${hostPort(advertised.host, apiProxyHealthPort)}
  monitor-uri /healthz
listen kube-apiserver
  bind ${hostPort(advertised.host, advertised.port)}
${routeID ? `  unique-id-format ${routeID}\n  default-server send-proxy-v2 proxy-v2-options unique-id\n` : ''}  server published ${hostPort(apiServer.host, apiServer.port)}${named ? ` resolvers node resolve-prefer ${familyOf(advertised.host).toLowerCase()} init-addr libc,none` : ''}
`;
}

/** HAProxy cannot dial through an HTTP proxy. */
function ownForwarder({ ownImage, advertised, apiServer, routeID }: ApiProxyInput): Partial<Container> {
  const [listen, server] = [advertised, apiServer].map(({ host, port }) => hostPort(host, port));
  return {
    image: ownImage,
    command: [
      ...programCommand('api-proxy'),
      ...flags({ listen, server, 'health-port': apiProxyHealthPort, 'route-id': routeID }),
    ],
    resources: { requests: { cpu: '10m', memory: '32Mi' } },
  };
}

// The node must not send from it. IPv6 ignores the scope, but avoids an address whose preferred lifetime is over.
function addAddress(address: string): string[] {
  return familyOf(address) === 'IPv4'
    ? ['ip', 'address', 'replace', `${address}/32`, 'dev', 'lo', 'scope', 'host']
    : ['ip', 'address', 'replace', `${address}/128`, 'dev', 'lo', 'nodad', 'preferred_lft', '0'];
}

/**
 * The `kubernetes` Service must point at an IP address and the API server's own port, and the published
 * endpoint is neither. So every node holds the advertised address itself and forwards from there.
 */
export function apiProxy(input: ApiProxyInput): KubeObject[] {
  const config = haproxyConfig(input);
  const { host, port } = input.advertised;
  return [
    ...fixedEndpoints({ name: 'kubernetes', namespace: 'default' }, input.advertised),
    manifest(configMaps, { metadata: { name, namespace: systemNamespace }, data: { 'haproxy.cfg': config } }),
    diallingDaemon(input, input.apiServer, {
      name,
      config,
      pod: {
        initContainers: [
          {
            name: 'add-address',
            image: input.ownImage,
            command: addAddress(host),
            securityContext: { ...unprivileged('NET_ADMIN'), runAsUser: 0 },
          },
        ],
        volumes: [{ name: 'config', configMap: { name } }],
        // As the first process of its container, HAProxy ignores SIGTERM.
        terminationGracePeriodSeconds: 1,
      },
      container: {
        image: input.release.images.haproxy,
        command: ['/usr/local/sbin/haproxy', '-db', '-f', '/etc/haproxy/haproxy.cfg'],
        volumeMounts: [{ name: 'config', mountPath: '/etc/haproxy', readOnly: true }],
        resources: { requests: { cpu: '10m', memory: '16Mi' } },
        // Kubernetes gives an added capability only to root.
        securityContext:
          port < 1024
            ? { ...unprivileged('NET_BIND_SERVICE'), runAsUser: 0 }
            : { ...unprivileged(), ...nonRoot },
        ...probes({ host, port: apiProxyHealthPort, live: '/healthz', ready: '/healthz' }),
        ...(isProxied(input, input.apiServer) && ownForwarder(input)),
      },
    }),
  ];
}
