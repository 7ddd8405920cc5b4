import { fieldEnv } from '../../kube/container.ts';
import type { ConfigMap, Secret } from '../../kube/resources.ts';
import type { KeyPair } from '../../pki/certificates.ts';
import { type ConnectionLimits, haproxyConfig, routerPorts } from '../../router/haproxy-config.ts';
import { type Table, tableFile } from '../../router/table.ts';
import type { Component, ContainerSpec } from '../component.ts';
import type { FindSecret } from '../keys.ts';
import { keyPairIn, linkSecret } from '../link-secret.ts';
import { certificateMount, configMapFor, configMount, scratchMount } from '../mounts.ts';

const name = 'router';
const config = configMount('router-config');
const admin = certificateMount({ secret: 'router-admin' });
const sockets = scratchMount('router');
const table = { ...configMount('router-table'), restartsNothing: true };

export const routerTable = { name: table.name, key: 'table.map', path: `${table.path}/table.map` };

export const router: Component = {
  name,
  runs: (_, state) => state.router === 'Own',
  render: ({ release }) => {
    const { container, configMap } = routerParts(release.images.haproxy, {
      total: 40_000,
      perService: 30_000,
    });
    return { objects: [configMap], containers: [container] };
  },
};

/** The same for a cluster's own router and for the shared one. */
export function routerParts(
  image: string,
  limits: ConnectionLimits,
): { container: ContainerSpec; configMap: ConfigMap } {
  const files = { table: routerTable.path, cert: admin.cert, sockets: sockets.path };
  return {
    configMap: configMapFor(config, { 'haproxy.cfg': haproxyConfig(files, limits) }),
    container: {
      name,
      image,
      // With a master process, because as the first of its container a lone HAProxy ignores SIGTERM.
      command: ['/usr/local/sbin/haproxy', '-W', '-db', '-f', `${config.path}/haproxy.cfg`],
      env: [fieldEnv('POD_IP', 'status.podIP')],
      ports: { public: routerPorts.public, private: routerPorts.private, metrics: routerPorts.health },
      mounts: [config, table, admin, sockets],
      health: { port: routerPorts.health, live: '/haproxy_ready', ready: '/haproxy_ready' },
      requests: { cpu: '20m', memory: '32Mi' },
      stopDelaySeconds: 5,
    },
  };
}

export function tableConfigMap(entries: Table): ConfigMap {
  return configMapFor(table, { [routerTable.key]: tableFile(entries) });
}

export function routerIdentity(find: FindSecret): KeyPair {
  return keyPairIn(find(admin.name));
}

export function routerAdminSecret(find: FindSecret): Promise<Secret> {
  return linkSecret(admin.name, find);
}
