import { hasEverEncrypted } from './encryption.ts';
import { lastCompleted } from './history.ts';
import type { HostedCluster, HostedClusterSpec } from './hosted-cluster.ts';
import { type Problem, problemsAt } from './syntax.ts';

const path = 'spec.secretEncryption';

/** The field that asks for a kind of encryption which this version does not have. */
export function unsupportedEncryption({
  secretEncryption,
}: Pick<HostedClusterSpec, 'secretEncryption'>): string | undefined {
  const { provider, ibmcloud } = secretEncryption?.kms ?? {};
  if (provider === 'Azure') return `${path}.kms.provider`;
  return ibmcloud?.auth.type === 'Managed' ? `${path}.kms.ibmcloud.auth.type` : undefined;
}

export function encryptionProblems({ spec, status }: HostedCluster): Problem[] {
  const { secretEncryption, adoption } = spec;
  const unsupported = unsupportedEncryption(spec);
  const isEncrypted = hasEverEncrypted(status?.state?.encryption);
  if (unsupported)
    return problemsAt(
      unsupported,
      isEncrypted &&
        'is not supported, and what is stored is encrypted already. Use aescbc, AWS, or IBMCloud with an API key',
    );
  if (!secretEncryption)
    return problemsAt(
      path,
      isEncrypted && 'cannot be removed, because what is stored is encrypted. Put it back, with any key',
    );
  const { ibmcloud } = secretEncryption.kms ?? {};
  const hasRun = lastCompleted(status?.version?.history) !== undefined;
  const versions = ibmcloud?.keyList.map(({ keyVersion }) => keyVersion);
  return [
    ...problemsAt(
      path,
      adoption &&
        !adoption.encryptionConfiguration?.name &&
        !hasRun &&
        'would encrypt what the old API servers still read. Add it once the cluster is adopted and they are stopped',
    ),
    ...problemsAt(
      path,
      Boolean(adoption?.encryptionConfiguration?.name) &&
        'would leave unreadable what is stored under spec.adoption.encryptionConfiguration. Change the keys there',
    ),
    ...problemsAt(
      `${path}.kms.ibmcloud.keyList`,
      versions &&
        ibmcloud?.auth.unmanaged &&
        versions.filter((each) => each === Math.max(...versions)).length !== 1 &&
        'needs exactly one key with the highest keyVersion, which is the one that encrypts',
    ),
    ...problemsAt(
      `${path}.kms.ibmcloud.auth.unmanaged`,
      ibmcloud && !ibmcloud.auth.unmanaged && 'is required when type is Unmanaged',
    ),
  ];
}
