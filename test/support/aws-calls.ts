// Reads a request to AWS as the action that a policy would have to allow, and answers it as AWS fails.
import type { IncomingMessage } from 'node:http';
import type { Answer } from './cloud-endpoint.ts';

export interface AwsCall {
  /** As in a policy, such as ec2:RunInstances. */
  action: string;
  /** The ARN of the role whose session signed it, or else the access key's ID. Empty if unsigned. */
  caller: string;
  /** The fields of a query-protocol call. */
  params: Record<string, string>;
  path: string;
  body: string;
  /** By ID, the tags that the EC2 resources which it names had before it, where those were looked up. */
  resourceTags?: Record<string, Record<string, string>>;
}

const restActions: Record<string, [RegExp, string][]> = {
  route53: [
    [/^POST .*\/rrset/, 'ChangeResourceRecordSets'],
    [/^GET .*\/rrset/, 'ListResourceRecordSets'],
    [/^GET .*\/hostedzonesbyname/, 'ListHostedZonesByName'],
    [/^GET .*\/hostedzonesbyvpc/, 'ListHostedZonesByVPC'],
    [/^POST .*\/tags\/hostedzone\/./, 'ChangeTagsForResource'],
    [/^POST .*\/tags\//, 'ListTagsForResources'],
    [/^GET .*\/tags\//, 'ListTagsForResource'],
    [/^GET .*\/hostedzone\/\w/, 'GetHostedZone'],
    [/^GET .*\/hostedzone/, 'ListHostedZones'],
    [/^POST .*\/hostedzone\/?$/, 'CreateHostedZone'],
    [/^DELETE .*\/hostedzone/, 'DeleteHostedZone'],
  ],
  s3: [
    [/^DELETE .*[?&]uploadId=/, 'AbortMultipartUpload'],
    [/^GET .*[?&]list-type=/, 'ListBucket'],
    [/^(PUT|POST) \/[^/?]+\/[^?]/, 'PutObject'],
    [/^(GET|HEAD) \/[^/?]+\/[^?]/, 'GetObject'],
    [/^DELETE \/[^/?]+\/[^?]/, 'DeleteObject'],
    [/^PUT \/[^/?]+\/?$/, 'CreateBucket'],
  ],
};

export function callOf(request: IncomingMessage, body: string, sessions: Map<string, string>): AwsCall {
  const { headers, method, url: path = '/' } = request;
  const [key = '', , , service = 'sts'] =
    /Credential=([^,]+)/.exec(headers.authorization ?? '')?.[1].split('/') ?? [];
  const isForm = headers['content-type']?.startsWith('application/x-www-form-urlencoded');
  const params = isForm ? Object.fromEntries(new URLSearchParams(body)) : {};
  const line = `${method} ${path}`;
  const name =
    params.Action ??
    headers['x-amz-target']?.toString().split('.').at(-1) ??
    restActions[service]?.find(([pattern]) => pattern.test(line))?.[1] ??
    line;
  return { action: `${service}:${name}`, caller: sessions.get(key) ?? key, params, path, body };
}

/** An error in the protocol of the call's service. */
export function awsFailure({ action }: AwsCall, code: string, status = 400): Answer {
  const error = `<Error><Code>${code}</Code><Message>A test asked for this.</Message></Error>`;
  const bodies = {
    ec2: `<Response><Errors>${error}</Errors></Response>`,
    s3: error,
    kms: JSON.stringify({ __type: code }),
  };
  return { status, body: bodies[action.split(':')[0]] ?? `<ErrorResponse>${error}</ErrorResponse>` };
}

/** How each service refuses an access key that does not exist. */
export function unknownKey(call: AwsCall): Answer {
  const codes = { ec2: 'AuthFailure', s3: 'InvalidAccessKeyId', kms: 'UnrecognizedClientException' };
  return awsFailure(call, codes[call.action.split(':')[0]] ?? 'InvalidClientTokenId', 403);
}
