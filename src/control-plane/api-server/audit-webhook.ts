// The API server dials the audit webhook as it dials tenants' admission webhooks: through its `controlplane` egress,
// which ends on a node. So its kubeconfig names a proxy that the tunnel server plays itself, in audit-relay.ts.
import { hostPort } from '../../api/addresses.ts';
import { auditRelayAddress } from '../../api/names.ts';
import { flags } from '../../kube/container.ts';
import { manifest, secrets } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { toYaml } from '../../kube/yaml.ts';
import { readAuditReceiver, type AuditReceiver } from '../audit-receiver.ts';
import type { Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { dialFlags } from '../dial-flags.ts';
import { secretMount } from '../mounts.ts';
import { auditWebhook as input } from '../setting-references.ts';

const config = secretMount('kas-audit-webhook');

function receiverOf({ inputs }: ControlPlane): AuditReceiver | undefined {
  const text = inputs[input.role]?.values[input.key];
  return text === undefined ? undefined : readAuditReceiver(text);
}

export function auditWebhook(controlPlane: ControlPlane): Part {
  const receiver = receiverOf(controlPlane);
  if (!receiver) return { flags: [] };
  const name = 'receiver';
  const kubeconfig = toYaml({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{ name, cluster: { ...receiver.cluster, 'proxy-url': `socks5://${auditRelayAddress}` } }],
    users: [{ name, user: receiver.user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  });
  return {
    objects: [manifest(secrets, { metadata: { name: config.name }, data: encodeData({ kubeconfig }) })],
    mounts: [config],
    flags: flags({
      'audit-webhook-config-file': `${config.path}/kubeconfig`,
      // A receiver that is down must not hold up requests.
      'audit-webhook-mode': 'batch',
      'audit-webhook-batch-max-wait': '1s',
      'audit-webhook-initial-backoff': '5s',
      'audit-webhook-truncate-enabled': true,
    }),
  };
}

/** The tunnel server's flags. */
export function auditRelayFlags(controlPlane: ControlPlane): string[] {
  const endpoint = receiverOf(controlPlane)?.endpoint;
  if (!endpoint) return [];
  return [...flags({ 'audit-receiver': hostPort(endpoint.host, endpoint.port) }), ...dialFlags(controlPlane)];
}
