import * as z from 'zod';
import { type KubeObject, resource } from '../kube/resources.ts';
import { backupStatus } from './backup.ts';
import { sharedStatus, versionStatus } from './control-plane-status.ts';
import { celHas, choice, object, options, reference, withRules } from './fields.ts';
import { sharedSpec } from './spec/cluster.ts';
import { release } from './spec/release.ts';
import { apiVersion } from './version.ts';

const namedCertificates = 'configuration.apiServer.servingCerts.namedCertificates';
const hostname = 'servicePublishingStrategy.loadBalancer.hostname';

export const hostedClusterSpec = withRules(
  object('The cluster that is wanted. Settings that are not acted on are listed by AllSettingsApplied.', {
    release,
    controlPlaneRelease: release.describe('A release for the control plane alone.').optional(),
    ...sharedSpec,
  }),
  {
    rule: "self.platform.type == 'IBMCloud' || oldSelf.services.all(before, self.services.exists(s, s == before))",
    message: 'entries may be added, but not changed or removed, except on IBMCloud',
    fieldPath: '.services',
  },
  {
    rule: '!has(oldSelf.secretEncryption) || has(self.secretEncryption)',
    message: 'cannot be removed, because stored Secrets could no longer be read',
    fieldPath: '.secretEncryption',
  },
  {
    rule:
      `!(${celHas('self', namedCertificates)}) || !self.services.exists(s, s.service == 'APIServer' && ` +
      `${celHas('s', hostname)} && self.${namedCertificates}.exists(c, has(c.names) && s.${hostname} in c.names))`,
    message: "the APIServer's loadBalancer.hostname must not be among the names of namedCertificates",
    fieldPath: '.services',
  },
);

export const hostedClusterStatus = options('The state of the cluster, as the operator last saw it.', {
  version: versionStatus,
  kubeconfig: reference('The Secret whose key kubeconfig gives administrator access.'),
  customKubeconfig: reference('The like Secret for spec.kubeAPIServerDNSName.'),
  payloadArch: choice('The architecture of the release.', ['Multi', 'AMD64', 'ARM64', 'PPC64LE', 'S390X']),
  shard: z.string().describe('The shard whose operator runs the cluster. Absent for the first operator.'),
  componentsNotRun: z
    .array(z.string())
    .describe('The components of a release of OpenShift that no part of this cluster runs.'),
  backup: backupStatus,
  ...sharedStatus,
});

export type HostedClusterSpec = z.output<typeof hostedClusterSpec>;

export interface HostedCluster extends KubeObject {
  spec: HostedClusterSpec;
  status?: z.output<typeof hostedClusterStatus>;
}

export const hostedClusters = resource<HostedCluster>(apiVersion, 'HostedCluster', 'hostedclusters');
