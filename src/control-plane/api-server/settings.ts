import { flags } from '../../kube/container.ts';
import { configMaps, manifest } from '../../kube/resources.ts';
import { toYaml } from '../../kube/yaml.ts';
import type { Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { configMount } from '../mounts.ts';
import { settingFlags } from '../setting-flags.ts';
import { auditPolicy } from './audit-policy.ts';

const policy = configMount('kas-audit-config');

/** What `spec.configuration` and `spec.auditWebhook` ask of the API server. */
export function settings(controlPlane: ControlPlane): Part {
  const data = { 'policy.yaml': toYaml(auditPolicy(controlPlane.spec)) };
  return {
    objects: [manifest(configMaps, { metadata: { name: policy.name }, data })],
    mounts: [policy],
    flags: [
      ...settingFlags(controlPlane),
      ...flags({
        'audit-policy-file': `${policy.path}/policy.yaml`,
        // Standard output, which the kubelet rotates. The server's own log goes to standard error.
        'audit-log-path': '-',
        'audit-log-truncate-enabled': true,
      }),
    ],
  };
}
