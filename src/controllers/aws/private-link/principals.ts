// Who may connect to an endpoint service.
import * as ec2 from '@aws-sdk/client-ec2';
import { GetCallerIdentityCommand } from '@aws-sdk/client-sts';
import type { AwsCluster } from '../../../api/spec/aws.ts';
import { messageOf } from '../../../kube/errors.ts';
import { allOf, type Aws } from '../../../platforms/aws/aws.ts';
import { isAwsError } from '../../../platforms/aws/errors.ts';

// AWS would take "*" too, which opens a private cluster to every account.
const iamARN = /^arn:[a-z-]+:iam::\d{12}:(root|(role|user)\/[!-)+-~]+)$/;

/** Whoever makes the cluster's own endpoint. */
export async function ownPrincipal(consumer: Aws, spec: AwsCluster): Promise<string> {
  const arn = spec.controlPlaneOperatorCreds?.name
    ? (await consumer.sts.send(new GetCallerIdentityCommand())).Arn?.replace(
        /:sts(::\d+:)assumed-(role\/[^/]+)\/.*/,
        ':iam$1$2',
      )
    : spec.rolesRef?.controlPlaneOperatorARN;
  if (arn && iamARN.test(arn)) return arn;
  throw new Error(`${consumer.access.identity} is neither an IAM role nor an IAM user`);
}

/** Allows these and no others. Returns what is wrong with `additional`, which the cluster can work without. */
export async function allowPrincipals(
  aws: Aws,
  ServiceId: string,
  own: string,
  additional: string[] = [],
): Promise<string[]> {
  const allowed = await allOf(
    ec2.paginateDescribeVpcEndpointServicePermissions({ client: aws.ec2 }, { ServiceId }),
    (page) => page.AllowedPrincipals?.flatMap(({ Principal }) => Principal ?? []),
  );
  const modify = (
    change: Omit<ec2.ModifyVpcEndpointServicePermissionsRequest, 'ServiceId'>,
  ): Promise<unknown> =>
    aws.ec2.send(new ec2.ModifyVpcEndpointServicePermissionsCommand({ ServiceId, ...change }));

  const wanted = new Set([own, ...additional.filter((each) => iamARN.test(each))]);
  const unwanted = allowed.filter((each) => !wanted.has(each));
  if (unwanted.length > 0) await modify({ RemoveAllowedPrincipals: unwanted });
  const problems = additional
    .filter((each) => !wanted.has(each))
    .map((each) => `${JSON.stringify(each)} is not the ARN of an account, a role or a user`);
  // One at a time, because one that does not exist fails the call for all.
  for (const principal of [...wanted].filter((each) => !allowed.includes(each))) {
    await modify({ AddAllowedPrincipals: [principal] }).catch((error: unknown) => {
      if (principal === own || !isAwsError(error, /^InvalidP(rincipal|arameter)/)) throw error;
      problems.push(`${principal}: ${messageOf(error)}`);
    });
  }
  return problems.map((problem) => `spec.platform.aws.additionalAllowedPrincipals: ${problem}`);
}
