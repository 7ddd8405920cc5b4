import { maxNameLength } from '../../api/names.ts';
import { awsClusterSpec, awsCredentialsSecrets } from '../../platforms/aws/cluster-spec.ts';
import type { CloudParts } from '../create/cloud.ts';
import { createCluster } from '../create/cluster.ts';
import { split } from '../create/key-values.ts';
import { markedMetadata } from '../marks.ts';
import { warn } from '../terminal.ts';
import { type ClusterPlan, type Flags, planCluster } from './cluster-plan.ts';
import { instanceFlagsByPath, instanceSettings } from './pool.ts';
import { readProviderSecret } from './provider-secret.ts';
import { resourceTagsFrom } from './requests.ts';

export async function createAwsCluster(given: Flags): Promise<void> {
  const provider = await readProviderSecret(given, {
    required: [],
    optional: ['baseDomain', 'pullSecret', 'ssh-publickey'],
  });
  const provided = provider?.values ?? {};
  const baseDomain = given.baseDomain ?? (given.infraJson ? undefined : provided.baseDomain);
  const flags = { ...given, ...(baseDomain && { baseDomain }) };
  const plan = await planCluster(flags);
  if (flags.render && (plan.toMake.infra || plan.toMake.iam))
    warn(
      '--render makes nothing in AWS, so IDs and ARNs are placeholders. For real ones, give --infra-json and --iam-json',
    );

  await createCluster(
    'AWS',
    { ...flags, baseDomain: plan.infra.baseDomain },
    {
      defaults: { pullSecret: provided.pullSecret, sshKey: provided['ssh-publickey'] },
      draft: partsOf(flags, plan),
      provide: async (management, draft, create) => {
        const { provide } = await import('./provide.ts');
        await provide({ management, flags, plan, draft }, (made) => create(partsOf(flags, made)));
      },
    },
  );
}

function partsOf(flags: Flags, { infra, iam }: Pick<ClusterPlan, 'infra' | 'iam'>): CloudParts {
  const { name } = flags;
  const { platform, networking, secretEncryption, ...rest } = awsClusterSpec({ name, infra, iam });
  const aws = {
    ...platform.aws,
    endpointAccess: flags.endpointAccess,
    multiArch: flags.multiArch,
    machineBackEnd: flags.clusterApi ? 'ClusterAPI' : undefined,
    resourceTags: resourceTagsFrom(flags),
    serviceEndpoints: flags.serviceEndpoint
      ?.map((each) => split('--service-endpoint', each))
      .map(([service, url]) => ({ name: service, url })),
  };
  return {
    spec: {
      ...rest,
      platform: { aws },
      networking: { ...(!flags.machineCidr && networking), endpointAccess: null },
      secretEncryption: secretEncryption && { ...secretEncryption, aescbc: null },
    },
    secrets: awsCredentialsSecrets({ name, iam }, (secret) => markedMetadata(secret, flags)),
    pools: infra.zones.map((zone) => ({
      name: `${name.slice(0, maxNameLength - zone.name.length - 1)}-${zone.name}`,
      platform: {
        aws: { ...instanceSettings(flags), instanceProfile: iam.profileName, subnet: { id: zone.subnetID } },
      },
    })),
    flags: {
      ...instanceFlagsByPath,
      'spec.platform.aws.region': '--region',
      'spec.platform.aws.serviceEndpoints': '--service-endpoint',
      'spec.platform.aws.rolesRef': '--iam-json',
      'spec.platform.aws.cloudProviderConfig': '--infra-json',
      ...(!flags.machineCidr && {
        'spec.networking.machineNetwork': flags.infraJson ? '--infra-json' : '--vpc-cidr',
      }),
      'spec.secretEncryption': flags.iamJson ? '--iam-json' : '--kms-key-arn',
    },
  };
}
