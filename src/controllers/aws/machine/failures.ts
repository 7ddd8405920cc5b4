// Why a Machine has no instance, in words that say what to do about it.
import { no, type Verdict } from '../../../api/conditions.ts';
import { messageOf } from '../../../kube/errors.ts';
import { isAwsError, wrongCredentials } from '../../../platforms/aws/errors.ts';

/** A cause that we found ourselves. */
export class Obstacle extends Error {
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

export const invalidImage = 'InvalidImage';

const throttled = /^(RequestLimitExceeded|Throttling)/;

const causes: [code: RegExp, reason: string, advice: string][] = [
  [wrongCredentials, 'InvalidCredentials', 'Correct or replace them'],
  [
    /^(InvalidIdentityToken|IDPCommunicationError|IDPRejectedClaim)/,
    'InvalidCredentials',
    "Check that the account has an OIDC provider for the cluster's issuerURL, and that its documents are public",
  ],
  [
    /^(UnauthorizedOperation|AccessDenied)/,
    'NotAuthorized',
    'Compare its policies with `hypershift create iam aws --render`',
  ],
  [throttled, 'Throttled', 'The account makes too many calls to EC2'],
  [/^InsufficientFreeAddresses/, 'SubnetFull', 'The subnet has no free address; give the pool another'],
  [
    /^Insufficient\w*Capacity|^(UnfulfillableCapacity|ReservationCapacityExceeded)$/,
    'InsufficientCapacity',
    'EC2 has no such capacity in this zone for now; wait, or choose another instanceType or subnet',
  ],
  [/^SpotMaxPriceTooLow$/, 'InsufficientCapacity', 'Raise or remove placement.spot.maxPrice'],
  [
    /^(Vcpu|Instance|Volume|Address|NetworkInterface)LimitExceeded$|^Max\w+Exceeded$/,
    'QuotaExceeded',
    "The account's quota is used up; raise it in Service Quotas, or shrink the pool",
  ],
  [
    /^(InvalidAMIID|OptInRequired$)/,
    invalidImage,
    'Set spec.platform.aws.ami to an image that the account may launch',
  ],
  [/^Unsupported$/, 'InvalidConfiguration', 'Check that the zone offers this instanceType and placement'],
  [
    /^InvalidParameter/,
    'InvalidConfiguration',
    'Check the instanceType, rootVolume and instanceProfile; a new profile takes some seconds to appear',
  ],
];

export function failureVerdict(type: string, error: unknown): Verdict {
  const message = messageOf(error);
  if (error instanceof Obstacle) return no(type, error.reason, message);
  const [, reason = 'AWSError', advice] = causes.find(([code]) => isAwsError(error, code)) ?? [];
  return no(type, reason, advice ? `${message}. ${advice}` : message);
}

/** Whether EC2 turned the request down. After any other error, one of the SDK's attempts may have taken effect. */
export function isRefusal(error: unknown): boolean {
  return isAwsError(error) && !isAwsError(error, throttled, /^HTTP|Internal|^(Service)?Unavailable$/);
}
