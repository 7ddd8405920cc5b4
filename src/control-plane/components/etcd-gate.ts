import { gatePorts } from '../../api/ports.ts';
import { flags } from '../../kube/container.ts';
import { programCommand } from '../../release/own-image.ts';
import { certificates } from '../certificates.ts';
import type { ContainerSpec } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { etcdPorts, etcdServiceURL } from '../etcd-members.ts';
import { certificateMount } from '../mounts.ts';
import { replicasOf } from '../replicas.ts';

const tls = certificateMount(certificates.etcdServer);

/** Only an etcd of ours that has several members ever hands its leadership over. */
export function hasGate({ spec, state }: ControlPlane): boolean {
  return spec.etcd.managementType === 'Managed' && replicasOf('etcd', spec, state) > 1;
}

/** Where the API server reaches the managed etcd. */
export function etcdURL(controlPlane: ControlPlane): string {
  return hasGate(controlPlane) ? `https://localhost:${etcdPorts.client}` : etcdServiceURL;
}

export function etcdGate({ ownImage }: ControlPlane): ContainerSpec {
  return {
    name: 'etcd-gate',
    image: ownImage,
    command: [
      ...programCommand('etcd-gate'),
      ...flags({
        etcd: etcdServiceURL,
        port: etcdPorts.client,
        'control-port': gatePorts.control,
        'health-port': gatePorts.health,
        'tls-dir': tls.path,
      }),
    ],
    ports: { 'etcd-gate': gatePorts.control },
    mounts: [tls],
    health: { port: gatePorts.health, live: '/healthz', ready: '/readyz' },
    requests: { cpu: '10m', memory: '32Mi' },
  };
}
