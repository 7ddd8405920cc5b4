import { manifest, secrets } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { apiKey } from '../../platforms/ibm-cloud/api-key.ts';
import { createCluster } from '../create/cluster.ts';
import { createNodePool } from '../create/node-pool.ts';
import type { ClusterFlags, PoolFlags } from '../create/options.ts';
import { requireFlags } from '../flags.ts';
import { markedMetadata } from '../marks.ts';
import { readApiKey } from './api-key-file.ts';
import type { IbmClusterFlags, IbmPoolFlags } from './options.ts';

const type = 'IBMCloud';

const flagsByPath = {
  'spec.platform.ibmcloud.region': '--region',
  'spec.platform.ibmcloud.resourceGroupID': '--resource-group-id',
  'spec.platform.ibmcloud.resourceGroup': '--resource-group',
  'spec.platform.ibmcloud.vpc': '--vpc',
  'spec.platform.ibmcloud.accountID': '--account-id',
  'spec.platform.ibmcloud.credentials': '--api-key-file',
  'spec.platform.ibmcloud.loadBalancerSubnets': '--subnet',
  'spec.platform.ibmcloud.image': '--image',
  'spec.platform.ibmcloud.zone': '--zone',
  'spec.platform.ibmcloud.profile': '--profile',
  'spec.platform.ibmcloud.subnet': '--subnet',
  'spec.platform.ibmcloud.securityGroups': '--security-group',
};

export async function createIbmCluster(flags: ClusterFlags & IbmClusterFlags): Promise<void> {
  const { name, vpc, region, resourceGroup, accountId, apiKeyFile } = flags;
  if (vpc)
    requireFlags('--vpc', {
      '--region': region,
      '--resource-group': resourceGroup,
      '--api-key-file': apiKeyFile,
    });
  const pool = flags.nodePoolReplicas < 0 ? {} : poolBlock(flags, vpc && '--vpc');
  if (pool.ibmcloud) requireFlags('--image', { '--vpc': vpc });

  const secret =
    apiKeyFile === undefined
      ? undefined
      : manifest(secrets, {
          metadata: markedMetadata(`${name}-ibmcloud-credentials`, flags),
          data: encodeData({ [apiKey.key]: await readApiKey(apiKeyFile) }),
        });
  const ibmcloud = {
    providerType: vpc ? 'VPC' : 'UPI',
    region,
    resourceGroup,
    resourceGroupID: flags.resourceGroupId,
    vpc,
    accountID: accountId,
    // The cloud controller knows subnets only by name, and an ID starts with a digit.
    loadBalancerSubnets: accountId && /^[a-z]/.test(flags.subnet ?? '') ? [flags.subnet] : undefined,
    credentials: secret && { name: secret.metadata.name },
  };
  await createCluster(type, flags, {
    draft: {
      spec: { platform: { ibmcloud } },
      secrets: secret ? [secret] : [],
      pools: [{ name, platform: pool }],
      flags: {
        ...flagsByPath,
        "the cluster's spec.platform.ibmcloud.resourceGroupID": '--resource-group-id',
      },
    },
  });
}

export async function createIbmPool(flags: PoolFlags & IbmPoolFlags): Promise<void> {
  const draft = poolBlock(flags);
  await createNodePool(type, flags, {
    flags: flagsByPath,
    draft,
    complete: draft.ibmcloud
      ? undefined
      : ({ spec }) => poolBlock(flags, spec.platform.ibmcloud?.vpc && 'a pool in a VPC'),
  });
}

/** Empty where no flag describes instances, unless `wantedBy` names what needs them. */
function poolBlock(flags: IbmPoolFlags, wantedBy?: string): { ibmcloud?: object } {
  const { zone, profile, subnet, securityGroup = [], securityGroupId = [] } = flags;
  const image = flags.imageId ? { id: flags.imageId } : flags.image && { name: flags.image };
  const groups = [...securityGroup.map((name) => ({ name })), ...securityGroupId.map((id) => ({ id }))];
  if (!wantedBy && !image && !zone && !profile && !subnet && groups.length === 0) return {};
  requireFlags(wantedBy ?? 'a pool of instances', { '--image': image, '--zone': zone, '--subnet': subnet });
  return {
    ibmcloud: {
      image,
      zone,
      profile: profile ?? 'bx2-4x16',
      subnet,
      securityGroups: groups.length > 0 ? groups : undefined,
    },
  };
}
