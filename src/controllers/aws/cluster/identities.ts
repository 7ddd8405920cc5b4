// Whether AWS accepts each of a cluster's identities, and if not, why.
import { no, type Verdict, yes } from '../../../api/conditions.ts';
import type { HostedControlPlaneSpec } from '../../../api/hosted-control-plane.ts';
import { messageOf } from '../../../kube/errors.ts';
import { isAwsError } from '../../../platforms/aws/errors.ts';
import { accountOf } from '../../../platforms/aws/iam/caller.ts';
import { type RoleName, roleNames, roles } from '../../../platforms/aws/roles.ts';
import type { Context } from '../../context.ts';
import type { Subject } from './subject.ts';

type Spec = Pick<HostedControlPlaneSpec, 'issuerURL' | 'platform'>;

export interface Refusal {
  role: RoleName;
  error: unknown;
}

export async function refusalsOf(context: Context, { access, controlPlane }: Subject): Promise<Refusal[]> {
  const tryRole = async (role: RoleName): Promise<Refusal[]> => {
    try {
      await accountOf(access.as(context, controlPlane, role));
      return [];
    } catch (error) {
      return [{ role, error }];
    }
  };
  return (await Promise.all(roleNames.map(tryRole))).flat();
}

/** Whether the role is assumed with a token, and not replaced by a Secret. */
export function usesToken({ platform }: Pick<Spec, 'platform'>, role: RoleName): boolean {
  return !platform.aws?.[roles[role].secretField]?.name;
}

/** STS does not know the issuer, or cannot get from it the key that signed. */
export function blamesIssuer({ error }: Refusal): boolean {
  return isAwsError(error, /^(InvalidIdentityToken|IDPCommunicationError)/);
}

export function identityVerdict(spec: Spec, refusals: Refusal[]): Verdict {
  const type = 'ValidAWSIdentityProvider';
  if (refusals.length === 0) return yes(type);
  const sentences = refusals.map((each) => `${each.role}: ${messageOf(each.error)}.${adviceFor(spec, each)}`);
  return no(type, 'InvalidIdentityProvider', sentences.join(' '));
}

function adviceFor(spec: Spec, refusal: Refusal): string {
  if (blamesIssuer(refusal))
    return ` IAM needs an OIDC provider for ${spec.issuerURL}, whose documents anyone can read.`;
  return usesToken(spec, refusal.role) && isAwsError(refusal.error, 'AccessDenied')
    ? ` The role must exist, and trust ${roles[refusal.role].subject} of ${spec.issuerURL}.`
    : '';
}
