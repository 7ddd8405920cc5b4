// The API server dials the audit webhook as it dials tenants' admission webhooks: through its `controlplane` egress,
// which ends on a node. So its kubeconfig names a proxy that the tunnel server plays itself, in audit-relay.ts.
import { hostPort } from '../../api/addresses.ts';
import { auditRelayAddress } from '../../api/names.ts';
import { usagePorts } from '../../api/ports.ts';
import { measuresUse } from '../../api/sleep-settings.ts';
import { environment, flags } from '../../kube/container.ts';
import type { Secret } from '../../kube/resources.ts';
import { programCommand } from '../../release/own-image.ts';
import { additionalTrust } from '../additional-trust.ts';
import { type AuditReceiver, readAuditReceiver } from '../audit-receiver.ts';
import type { ContainerSpec, Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { dialFlags } from '../dial-flags.ts';
import { type Mount, secretFor, secretMount } from '../mounts.ts';
import { podKubeconfig } from '../pod-kubeconfig.ts';
import { auditWebhook as input } from '../setting-references.ts';

const config = secretMount('kas-audit-webhook');
const onward = secretMount('usage-meter-receiver');

/** No tenant's webhook can use the relay, so the meter needs no credential. */
const meter: AuditReceiver = {
  endpoint: { host: '127.0.0.1', port: usagePorts.events },
  cluster: { server: `http://127.0.0.1:${usagePorts.events}/events` },
  user: {},
};

function usersReceiver({ inputs }: ControlPlane): AuditReceiver | undefined {
  const text = inputs[input.role]?.values[input.key];
  return text === undefined ? undefined : readAuditReceiver(text);
}

function kubeconfigSecret(mount: Mount, { cluster, user }: Omit<AuditReceiver, 'endpoint'>): Secret {
  return secretFor(mount, { kubeconfig: podKubeconfig('receiver', cluster, user) });
}

function usageMeter(controlPlane: ControlPlane, passesOn: boolean): ContainerSpec {
  const mounts = passesOn ? additionalTrust('kas-additional-ca', controlPlane.inputs).mounts : [];
  return {
    name: 'usage-meter',
    image: controlPlane.ownImage,
    command: [
      ...programCommand('usage-meter'),
      ...(passesOn ? [...flags({ receiver: `${onward.path}/kubeconfig` }), ...dialFlags(controlPlane)] : []),
    ],
    env: environment({ NODE_EXTRA_CA_CERTS: mounts[0] && `${mounts[0].path}/ca.crt` }),
    mounts: passesOn ? [onward, ...mounts] : [],
    health: { port: usagePorts.report, live: '/', ready: '/' },
    requests: { cpu: '5m', memory: '24Mi' },
  };
}

export function auditWebhook(controlPlane: ControlPlane): Part {
  const users = usersReceiver(controlPlane);
  const part = relayedAudit(controlPlane, config, auditRelayAddress);
  if (!measuresUse(controlPlane.spec)) return part;
  return {
    ...part,
    objects: [...(part.objects ?? []), ...(users ? [kubeconfigSecret(onward, users)] : [])],
    sidecars: [usageMeter(controlPlane, users !== undefined)],
  };
}

/** For any API server that reaches the tunnel server's relay at `relay`, a host and a port. */
export function relayedAudit(controlPlane: ControlPlane, mount: Mount, relay: string): Part {
  const users = usersReceiver(controlPlane);
  const receiver = measuresUse(controlPlane.spec) ? meter : users;
  if (!receiver) return { flags: [] };
  const cluster = { ...receiver.cluster, 'proxy-url': `socks5://${relay}` };
  return {
    objects: [kubeconfigSecret(mount, { ...receiver, cluster })],
    mounts: [mount],
    flags: flags({
      'audit-webhook-config-file': `${mount.path}/kubeconfig`,
      // A receiver that is down must not hold up requests.
      'audit-webhook-mode': 'batch',
      'audit-webhook-batch-max-wait': '1s',
      // A stopping API server waits for its retries, and the meter may have stopped first.
      'audit-webhook-initial-backoff': users ? '5s' : '10ms',
      'audit-webhook-truncate-enabled': true,
    }),
  };
}

/** The tunnel server's flags. */
export function auditRelayFlags(controlPlane: ControlPlane): string[] {
  const isMetered = measuresUse(controlPlane.spec);
  const endpoint = (isMetered ? meter : usersReceiver(controlPlane))?.endpoint;
  if (!endpoint) return [];
  return [
    ...flags({ 'audit-receiver': hostPort(endpoint.host, endpoint.port) }),
    ...(isMetered ? flags({ 'allow-cidr': `${endpoint.host}/32` }) : dialFlags(controlPlane)),
  ];
}
