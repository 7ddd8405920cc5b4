import { flags } from '../../kube/container.ts';
import { toYaml } from '../../kube/yaml.ts';
import { runtimeConfigFlag } from '../../release/feature-gates.ts';
import { additionalTrust } from '../additional-trust.ts';
import { joinParts, type Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { configMapFor, configMount } from '../mounts.ts';
import { settingFlags } from '../setting-flags.ts';
import { auditPolicy } from './audit-policy.ts';
import { auditWebhook } from './audit-webhook.ts';

/** `name` is that of the ConfigMap with its policy. */
export function auditLog({ spec }: ControlPlane, name: string = 'kas-audit-config'): Part {
  const policy = configMount(name);
  const data = { 'policy.yaml': toYaml(auditPolicy(spec)) };
  return {
    objects: [configMapFor(policy, data)],
    mounts: [policy],
    flags: flags({
      'audit-policy-file': `${policy.path}/policy.yaml`,
      // Standard output, which the kubelet rotates. The server's own log goes to standard error.
      'audit-log-path': '-',
      'audit-log-truncate-enabled': true,
    }),
  };
}

/** For the webhooks that name no authority of their own. */
function trust({ inputs }: ControlPlane): Part {
  return { ...additionalTrust('kas-additional-ca', inputs), flags: [] };
}

/** What `spec.configuration`, `spec.auditWebhook` and `spec.additionalTrustBundle` ask of the API server. */
export function settings(controlPlane: ControlPlane): Part {
  const { spec, release } = controlPlane;
  return joinParts([
    { flags: settingFlags(controlPlane) },
    { flags: flags({ 'runtime-config': runtimeConfigFlag(spec, release.version) }) },
    auditLog(controlPlane),
    auditWebhook(controlPlane),
    trust(controlPlane),
  ]);
}
