import type { PersistentVolumeClaimSpec } from 'kubernetes-types/core/v1.d.ts';
import type { HostedControlPlaneSpec } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import { defaultEtcdSize } from '../../api/values.ts';
import { fieldEnv, flags } from '../../kube/container.ts';
import {
  configMaps,
  manifest,
  persistentVolumeClaims,
  services,
  type PersistentVolumeClaim,
} from '../../kube/resources.ts';
import { certificates } from '../certificates.ts';
import type { Component } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { certificateMount, type Mount } from '../mounts.ts';

const ports = { client: 2379, peer: 2380, metrics: 2381 };
const server = certificateMount(certificates.etcdServer);
const peer = certificateMount(certificates.etcdPeer);
const data: Mount = { name: 'data', path: '/var/lib/etcd', writable: true };
const selector = { [labels.component]: 'etcd' };

/** Where the API server reaches the managed etcd. */
export function etcdURLs(_controlPlane: ControlPlane): string[] {
  return [`https://etcd-client:${ports.client}`];
}

function claimSpec(spec: HostedControlPlaneSpec): PersistentVolumeClaimSpec {
  const volume = spec.etcd.managed?.storage.persistentVolume;
  return {
    accessModes: ['ReadWriteOnce'],
    ...(volume?.storageClassName && { storageClassName: volume.storageClassName }),
    resources: { requests: { storage: volume?.size ?? defaultEtcdSize } },
  };
}

/** The claim that the StatefulSet would make. We make it first, so that ours can be told from a blank replacement. */
export function etcdClaim(spec: HostedControlPlaneSpec): PersistentVolumeClaim {
  return manifest(persistentVolumeClaims, {
    metadata: { name: `${data.name}-etcd-0` },
    spec: claimSpec(spec),
  });
}

export const etcd: Component = {
  name: 'etcd',
  runs: (spec) => spec.etcd.managementType === 'Managed',
  render: ({ namespace, release, spec, state }) => {
    const memberURL = (member: string, port: number): string =>
      `https://${member}.etcd-discovery.${namespace}.svc:${port}`;
    return {
      storage: { service: 'etcd-discovery', claim: data.name, spec: claimSpec(spec) },
      objects: [
        manifest(services, {
          metadata: { name: 'etcd-discovery' },
          spec: {
            clusterIP: 'None',
            publishNotReadyAddresses: true,
            selector,
            ports: [{ name: 'peer', protocol: 'TCP', port: ports.peer }],
          },
        }),
        manifest(services, {
          metadata: { name: 'etcd-client' },
          spec: { selector, ports: [{ name: 'client', protocol: 'TCP', port: ports.client }] },
        }),
        // Once there is data, a member that finds its volume empty must fail, and not start a blank cluster.
        // This is an environment variable, not a flag or a mount, so that the change restarts nothing.
        manifest(configMaps, {
          metadata: { name: 'etcd-bootstrap' },
          data: { ETCD_INITIAL_CLUSTER_STATE: state.volumes?.length ? 'existing' : 'new' },
        }),
      ],
      containers: [
        {
          name: 'etcd',
          image: release.images.etcd,
          command: [
            '/usr/local/bin/etcd',
            '--name=$(POD_NAME)',
            `--advertise-client-urls=${memberURL('$(POD_NAME)', ports.client)}`,
            `--initial-advertise-peer-urls=${memberURL('$(POD_NAME)', ports.peer)}`,
            ...flags({
              'data-dir': `${data.path}/data`,
              'initial-cluster': `etcd-0=${memberURL('etcd-0', ports.peer)}`,
              'initial-cluster-token': spec.clusterID,
              'listen-client-urls': `https://0.0.0.0:${ports.client}`,
              'listen-peer-urls': `https://0.0.0.0:${ports.peer}`,
              'listen-metrics-urls': `http://0.0.0.0:${ports.metrics}`,
              'client-cert-auth': true,
              'cert-file': server.cert,
              'key-file': server.key,
              'trusted-ca-file': server.ca,
              'peer-client-cert-auth': true,
              'peer-cert-file': peer.cert,
              'peer-key-file': peer.key,
              'peer-trusted-ca-file': peer.ca,
              // etcd 3.5 keeps ten times as many entries in memory by default.
              'snapshot-count': 10_000,
            }),
          ],
          env: [
            fieldEnv('POD_NAME', 'metadata.name'),
            {
              name: 'ETCD_INITIAL_CLUSTER_STATE',
              valueFrom: { configMapKeyRef: { name: 'etcd-bootstrap', key: 'ETCD_INITIAL_CLUSTER_STATE' } },
            },
          ],
          ports,
          mounts: [server, peer, data],
          health: { port: ports.metrics, live: '/livez', ready: '/readyz' },
          requests: { cpu: '50m', memory: '100Mi' },
        },
      ],
    };
  },
};
