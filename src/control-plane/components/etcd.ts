import type { PersistentVolumeClaimSpec } from 'kubernetes-types/core/v1.d.ts';
import type { HostedControlPlaneSpec } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import { defaultEtcdSize } from '../../api/values.ts';
import { fieldEnv, flags } from '../../kube/container.ts';
import {
  configMaps,
  manifest,
  type PersistentVolumeClaim,
  persistentVolumeClaims,
  services,
} from '../../kube/resources.ts';
import { certificates } from '../certificates.ts';
import type { Component } from '../component.ts';
import {
  claimName,
  claimTemplate,
  etcdHttpPort,
  etcdService,
  invitationName,
  memberCount,
  memberNames,
  memberURL,
  peerService,
  etcdPorts as ports,
  startingEnvironment,
} from '../etcd-members.ts';
import { certificateMount, type Mount } from '../mounts.ts';
import { restoreParts } from './etcd-restore.ts';

const bootstrap = 'etcd-bootstrap';
const server = certificateMount(certificates.etcdServer);
const peer = certificateMount(certificates.etcdPeer);
const data: Mount = { name: claimTemplate, path: '/var/lib/etcd', writable: true };
const dataDir = `${data.path}/data`;
const selector = { [labels.component]: 'etcd' };

function claimSpec(spec: HostedControlPlaneSpec): PersistentVolumeClaimSpec {
  const volume = spec.etcd.managed?.storage.persistentVolume;
  return {
    accessModes: ['ReadWriteOnce'],
    ...(volume?.storageClassName && { storageClassName: volume.storageClassName }),
    resources: { requests: { storage: volume?.size ?? defaultEtcdSize } },
  };
}

/** The claim that the StatefulSet would make. We make it first, so that ours can be told from a blank replacement. */
export function etcdClaim(spec: HostedControlPlaneSpec, member: string): PersistentVolumeClaim {
  return manifest(persistentVolumeClaims, {
    metadata: { name: claimName(member) },
    spec: claimSpec(spec),
  });
}

export const etcd: Component = {
  name: 'etcd',
  runs: (spec) => spec.etcd.managementType === 'Managed',
  render: (controlPlane) => {
    const { namespace, release, spec, state } = controlPlane;
    const restore = restoreParts(controlPlane, data, dataDir);
    const members = memberNames(memberCount(spec, state));
    const replicated = members.length > 1;
    const ownURL = (port: number): string => memberURL(namespace, '$(POD_NAME)', port);
    return {
      ...restore,
      replicas: members.length,
      storage: { service: peerService, claim: data.name, spec: claimSpec(spec), onDelete: replicated },
      objects: [
        ...(restore.objects ?? []),
        manifest(services, {
          metadata: { name: peerService },
          spec: {
            clusterIP: 'None',
            publishNotReadyAddresses: true,
            selector,
            ports: [{ name: 'peer', protocol: 'TCP', port: ports.peer }],
          },
        }),
        manifest(services, {
          metadata: { name: etcdService },
          spec: { selector, ports: [{ name: 'client', protocol: 'TCP', port: ports.client }] },
        }),
        // Once there is data, a member that finds its volume empty must fail: it may neither start a blank cluster
        // nor take its old seat, having forgotten its votes. These are variables, not flags or a mount, so that the
        // change restarts nothing.
        manifest(configMaps, {
          metadata: { name: bootstrap },
          data: state.volumes?.length
            ? startingEnvironment(namespace, [], 'existing')
            : startingEnvironment(namespace, members, 'new'),
        }),
      ],
      containers: [
        {
          name: 'etcd',
          image: release.images.etcd,
          command: [
            '/usr/local/bin/etcd',
            '--name=$(POD_NAME)',
            `--advertise-client-urls=${ownURL(ports.client)}`,
            `--initial-advertise-peer-urls=${ownURL(ports.peer)}`,
            ...flags({
              'data-dir': dataDir,
              'initial-cluster-token': spec.clusterID,
              'listen-client-urls': `https://0.0.0.0:${ports.client}`,
              // On a port that it shares with HTTP, gRPC cannot stop gracefully, and fails the requests that are in flight.
              'listen-client-http-urls': replicated ? `https://0.0.0.0:${etcdHttpPort}` : undefined,
              'listen-peer-urls': `https://0.0.0.0:${ports.peer}`,
              'listen-metrics-urls': `http://0.0.0.0:${ports.metrics}`,
              // Its only clients are ours, and so it meets every TLS profile.
              'tls-min-version': 'TLS1.3',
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
            // Only this cluster's members have a peer certificate. Checking each one's address against its names as
            // well would shut a restarted member out until reverse DNS has caught up. As a variable, since etcd 3.7
            // would refuse the flag.
            { name: 'ETCD_EXPERIMENTAL_PEER_SKIP_CLIENT_SAN_VERIFICATION', value: 'true' },
          ],
          envFrom: [
            { configMapRef: { name: bootstrap } },
            { configMapRef: { name: invitationName, optional: true } },
          ],
          // It serves on until its Service has dropped it, and the operator has moved the leadership away.
          ...(replicated && { stopDelaySeconds: 5 }),
          ports,
          mounts: [server, peer, data],
          health: { port: ports.metrics, live: '/livez', ready: '/readyz' },
          requests: { cpu: '50m', memory: '100Mi' },
        },
      ],
    };
  },
};
