// How our pods on a node reach the control plane when the cluster's proxy stands between them.
import type { Volume } from 'kubernetes-types/core/v1.d.ts';
import { hostPort } from '../api/addresses.ts';
import { proxyEnvironment, type ProxySettings } from '../api/proxy.ts';
import { proxyFor } from '../kube/config/proxy-settings.ts';
import { manifest, secrets, type DaemonSet, type KubeObject } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import type { Endpoint } from '../kube/transport/sockets.ts';
import { nodeDaemon, systemNamespace, type NodeDaemon } from './node-daemon.ts';

const name = 'cluster-proxy';
const folder = '/etc/cluster-proxy';

export interface ProxyInput {
  proxy?: ProxySettings;
  /** PEM, for a proxy that is reached by https. */
  additionalCAs?: string;
}

export function isProxied({ proxy }: ProxyInput, { host, port }: Endpoint): boolean {
  return Boolean(proxy && proxyFor(`https://${hostPort(host, port)}`, undefined, proxyEnvironment(proxy)));
}

function secretData({ proxy, additionalCAs = '' }: ProxyInput): Record<string, string> {
  const url = proxy?.httpsProxy ?? '';
  return { url, 'ca.crt': /^https:/i.test(url) ? additionalCAs : '' };
}

/** A Secret, since the URL may hold a password. */
export function proxySecret(input: ProxyInput, targets: Endpoint[]): KubeObject[] {
  if (!targets.some((target) => isProxied(input, target))) return [];
  return [
    manifest(secrets, {
      metadata: { name, namespace: systemNamespace },
      data: encodeData(secretData(input)),
    }),
  ];
}

/** A program of ours on every node that dials `target`: through the proxy, unless it is exempt. */
export function diallingDaemon(input: ProxyInput, target: Endpoint, daemon: NodeDaemon): DaemonSet {
  if (!isProxied(input, target)) return nodeDaemon(daemon);
  const { pod, container, config } = daemon;
  const volume: Volume = { name, secret: { secretName: name } };
  return nodeDaemon({
    ...daemon,
    config: [config, secretData(input)],
    pod: { ...pod, volumes: [...(pod?.volumes ?? []), volume] },
    container: {
      ...container,
      env: [
        ...(container.env ?? []),
        { name: 'HTTPS_PROXY', valueFrom: { secretKeyRef: { name, key: 'url' } } },
        { name: 'NODE_EXTRA_CA_CERTS', value: `${folder}/ca.crt` },
      ],
      volumeMounts: [...(container.volumeMounts ?? []), { name, mountPath: folder, readOnly: true }],
    },
  });
}
