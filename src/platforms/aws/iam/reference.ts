// Writes docs/aws-permissions.md, from the grants that the policies are made of.
import { type Grant, policyOf } from './grant.ts';
import { endpointServiceGrants, oidcBucketGrants } from './grants/operator.ts';
import { principalName } from './options.ts';
import type { Consumer } from './output.ts';
import { grantsOf, tokenOf } from './policies.ts';

const introduction = `<!-- Made by scripts/generate.ts from src/platforms/aws/iam/. -->

# AWS permissions

Each part of a hosted cluster that calls AWS has a role of its own. The operator has two credentials besides. No real
account has been tried: moto does not enforce these policies, and those for other projects' programs come from reading
their source or their published policies. Tests record the calls of our own components, and check that each policy allows them all
and no action besides. They judge conditions on tags for EC2, but not for load balancers.

\`\`\`sh
hypershift create oidc-bucket aws --bucket-name BUCKET --region ca-central-1   # once; give it to hypershift install
hypershift create iam aws --infra-id prod-1 --local-zone-id ZONE --output-file iam.json
hypershift create iam aws --infra-id prod-1 --local-zone-id ZONE --render      # prints the policies
hypershift destroy iam aws --infra-id prod-1
\`\`\`

## What is made

| Resource | Name | Notes |
| --- | --- | --- |
| OIDC provider | The issuer's URL | Has the audiences \`openshift\` and \`sts.amazonaws.com\` |
| Instance profile | \`INFRA_ID-worker\` | Its role \`INFRA_ID-worker-role\` has no policy. Attach your own, such as one for ECR |
| Roles | [Below](#roles) | Each trusts one subject and one audience of the issuer |

All have the tag \`kubernetes.io/cluster/INFRA_ID=owned\`. IAM limits a name to 64 characters, and so the infra ID to 41, or
to 34 with \`--storage-role\`. Upstream's roles for ingress, the image registry and the network are not made.

- **Running create again** finishes an interrupted run, and rewrites the policies and the trust for the options now given.
  A new \`--kms-key-arn\` adds a policy, so the old key can still decrypt. A name that is taken by something without the tag
  stops it before any change.
- **Destroy** removes the roles, profiles, users and policies that have the tag and a name that starts with \`INFRA_ID-\`.
  It detaches your own policies and keeps them.
- **An OIDC provider** that several clusters share goes with the last of them. Those clusters can assume each other's roles.
  A provider that no cluster made is used, and kept.
- **The bucket** lets anyone read \`*/.well-known/openid-configuration\` and \`*/openid/v1/jwks\`, by a bucket policy. The
  account's S3 Block Public Access must allow that. Its name can have no dot.

## Users in place of roles

\`--iam-users\` makes a user, a managed policy and an access key for each role, and needs no bucket or provider. The output
then holds the keys' secrets, under \`users\`. \`create cluster aws\` puts them in Secrets, but for the EBS CSI driver's.

AWS shows a secret once, so each run makes new keys. A user can have two: the earlier key that was used last stays valid, and
any other is revoked. The command names both.

## Roles

In the conditions, _owned_ means that the resource has the cluster's tag, and _made as owned_ that the request sets it.
A pool with another \`instanceProfile\` needs \`iam:PassRole\` on that profile's role, in a policy of yours. A key for volumes
must allow the role in its key policy.
`;

const notes: Record<Consumer, string> = {
  'cloud-controller':
    'The cloud controller manager uses all rows. The operator uses the first two when the cluster is deleted.',
  'node-pool': 'The rows that start with ClusterApi need `--cluster-api`.',
  'control-plane-operator':
    'WriteLocalZone needs `--local-zone-id`, without which the cluster cannot be private.',
  'kms-provider': 'Made only with `--kms-key-arn`, which takes the ARN of a key and not of an alias.',
  'aws-ebs-csi-driver-controller':
    'Made only with `--storage-role`. The driver must run with `--k8s-tag-cluster-id=INFRA_ID`.',
};

export function permissionsReference(): string {
  const options = {
    infraID: 'INFRA_ID',
    localZoneID: 'ZONE',
    kmsKeyARN: 'KEY_ARN',
    clusterApi: true,
    storage: true,
  };
  const roles = [...grantsOf(options, { partition: 'aws', account: 'ACCOUNT_ID' })].flatMap(
    ([consumer, grants]) => {
      const { subject, audiences } = tokenOf(consumer);
      return [
        `### ${principalName(options.infraID, consumer)}\n`,
        `Trusts ${code(subject)}, with the audience ${audiences.map(code).join(' or ')}.\n${notes[consumer]}\n`,
        table(grants),
      ];
    },
  );
  return [
    introduction,
    ...roles,
    "## The operator's credentials\n",
    'No command makes these. Attach each policy to a user, and give its key to `hypershift install`. Outside the commercial\nregions, replace `arn:aws` with your partition.\n',
    '### OIDC bucket\n',
    'For `--oidc-storage-provider-s3-credentials`.\n',
    json(oidcBucketGrants('aws', 'BUCKET')),
    '### Endpoint services\n',
    "For `--aws-private-creds`, in the management cluster's account.\n",
    json(endpointServiceGrants('aws')),
  ].join('\n');
}

function code(text: string): string {
  return `\`${text}\``;
}

function json(grants: Grant[]): string {
  const reasons = grants.map(({ sid, why }) => `- ${sid}: ${why}.\n`).join('');
  return `${reasons}\n\`\`\`json\n${JSON.stringify(policyOf(grants), null, 2)}\n\`\`\`\n`;
}

function table(grants: Grant[]): string {
  const rows = grants.map(({ sid, why, actions, on = ['*'], when = {} }) => {
    const conditions = Object.values(when).flatMap((keys) => Object.entries(keys).map(condition));
    const resources = on.map((arn) => code(arn.replace('arn:aws:ec2:*:*:', '')));
    return [sid, why, actions.map(code).join(', '), resources.join(', '), conditions.join(', and ')];
  });
  const head = ['Statement', 'Purpose', 'Actions', 'Resources', 'Condition'];
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

function condition([key, wanted]: [string, string | string[]]): string {
  const values = [wanted].flat();
  if (key.startsWith('aws:ResourceTag/')) return values.join(' or ');
  if (key.startsWith('aws:RequestTag/')) return `made as ${values.join(' or ')}`;
  return `${code(key)} is ${values.map(code).join(' or ')}`;
}
