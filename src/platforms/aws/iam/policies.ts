// Everything that `create iam aws` makes, as data. It is also what --render prints.
import { audience } from '../../../pki/web-identity.ts';
import { workerProfileName } from '../names.ts';
import { roles } from '../roles.ts';
import {
  type Account,
  documentOf,
  type Grant,
  iamARN,
  type PolicyDocument,
  policyOf,
  type Scope,
} from './grant.ts';
import { cloudControllerGrants } from './grants/cloud-controller.ts';
import { controlPlaneOperatorGrants, localZoneGrants } from './grants/control-plane-operator.ts';
import { clusterApiGrants, nodePoolGrants } from './grants/node-pool.ts';
import { storageGrants } from './grants/storage.ts';
import { checkIamOptions, type IamOptions, principalName, workerRoleName } from './options.ts';
import type { Consumer } from './output.ts';

/** A role or, without `trust`, a user. */
export interface Principal {
  consumer: Consumer;
  name: string;
  trust?: PolicyDocument;
  policyName: string;
  policy: PolicyDocument;
}

export interface RenderedIam {
  oidcProvider?: { arn: string; url: string; audiences: string[] };
  /** Its role has no policy, since nothing on a node calls AWS. */
  worker: { profileName: string; roleName: string; trust: PolicyDocument };
  principals: Principal[];
}

/** What a pod's projected token has, by convention. */
const podAudience = 'sts.amazonaws.com';

export function tokenOf(consumer: Consumer): { subject: string; audiences: string[] } {
  if (consumer === 'aws-ebs-csi-driver-controller')
    return { subject: 'system:serviceaccount:kube-system:ebs-csi-controller-sa', audiences: [podAudience] };
  const subject =
    consumer === 'kms-provider' ? 'system:serviceaccount:kube-system:kms-provider' : roles[consumer].subject;
  return { subject, audiences: [audience] };
}

export function grantsOf(options: IamOptions, account: Account): Map<Consumer, Grant[]> {
  const { infraID, localZoneID, kmsKeyARN, clusterApi, storage } = options;
  const scope: Scope = { ...account, infraID };
  const workerRole = iamARN(account, `role/${workerRoleName(infraID)}`);
  const grants = new Map<Consumer, Grant[]>([
    ['cloud-controller', cloudControllerGrants(scope)],
    ['node-pool', [...nodePoolGrants(scope, workerRole), ...(clusterApi ? clusterApiGrants(scope) : [])]],
    [
      'control-plane-operator',
      [...controlPlaneOperatorGrants(scope), ...(localZoneID ? localZoneGrants(scope, localZoneID) : [])],
    ],
  ]);
  if (kmsKeyARN) {
    const why = 'Wrap and unwrap the keys that encrypt Secrets';
    grants.set('kms-provider', [
      { sid: 'UseKey', why, actions: ['kms:Decrypt', 'kms:Encrypt'], on: [kmsKeyARN] },
    ]);
  }
  if (storage) grants.set('aws-ebs-csi-driver-controller', storageGrants(scope));
  return grants;
}

/** Calls nothing. Throws if IAM would refuse a name, a tag or the issuer. */
export function renderIam(
  options: IamOptions,
  { partition = 'aws', account = 'ACCOUNT_ID' }: { [Key in keyof Account]?: string | undefined } = {},
): RenderedIam {
  const { infraID, issuerURL = '', iamUsers, kmsKeyARN = '' } = options;
  const grants = grantsOf(options, { partition, account });
  checkIamOptions(options, [...grants.keys()]);
  const issuer = issuerURL.replace(/^https:\/\//, '');
  const arn = iamARN({ partition, account }, `oidc-provider/${issuer}`);
  const trustOf = ({ subject, audiences }: ReturnType<typeof tokenOf>): PolicyDocument =>
    documentOf({
      Principal: { Federated: arn },
      Action: ['sts:AssumeRoleWithWebIdentity'],
      Condition: { StringEquals: { [`${issuer}:sub`]: subject, [`${issuer}:aud`]: audiences } },
    });
  return {
    ...(!iamUsers && { oidcProvider: { arn, url: issuerURL, audiences: [audience, podAudience] } }),
    worker: {
      profileName: workerProfileName(infraID),
      roleName: workerRoleName(infraID),
      trust: documentOf({ Principal: { Service: 'ec2.amazonaws.com' }, Action: ['sts:AssumeRole'] }),
    },
    principals: [...grants].map(([consumer, each]) => {
      const name = principalName(infraID, consumer);
      return {
        consumer,
        name,
        ...(!iamUsers && { trust: trustOf(tokenOf(consumer)) }),
        // One for each key, so that a run with a new key leaves the old one able to decrypt.
        policyName: consumer === 'kms-provider' ? `${name}-${kmsKeyARN.split('/')[1]}` : name,
        policy: policyOf(each),
      };
    }),
  };
}
