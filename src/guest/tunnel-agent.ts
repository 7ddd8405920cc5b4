import { fieldEnv, flags, unprivileged } from '../kube/container.ts';
import { manifest, secrets, type KubeObject } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import { programCommand } from '../release/own-image.ts';
import { diallingDaemon, type ProxyInput } from './cluster-proxy.ts';
import { nonRoot, systemNamespace } from './node-daemon.ts';

const name = 'konnectivity-agent';
const tlsFolder = '/etc/konnectivity';

export interface TunnelAgentInput extends ProxyInput {
  ownImage: string;
  tunnel: { host: string; port: number; serverName: string; cert: string; key: string; ca: string };
}

export function tunnelAgent(input: TunnelAgentInput): KubeObject[] {
  const { ownImage, tunnel } = input;
  return [
    manifest(secrets, {
      metadata: { name, namespace: systemNamespace },
      data: encodeData({ 'tls.crt': tunnel.cert, 'tls.key': tunnel.key, 'ca.crt': tunnel.ca }),
    }),
    diallingDaemon(input, tunnel, {
      name,
      // A rotation must know when every agent has them.
      config: [tunnel.cert, tunnel.ca],
      // On the node's network, so that logs and exec work when the pod network does not.
      pod: { securityContext: nonRoot, volumes: [{ name: 'tls', secret: { secretName: name } }] },
      container: {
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
        env: [fieldEnv('NODE_NAME', 'spec.nodeName'), fieldEnv('NODE_IP', 'status.hostIP')],
        volumeMounts: [{ name: 'tls', mountPath: tlsFolder, readOnly: true }],
        resources: { requests: { cpu: '10m', memory: '32Mi' } },
        securityContext: unprivileged(),
      },
    }),
  ];
}
