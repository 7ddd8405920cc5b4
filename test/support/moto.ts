// The real moto_server as AWS, behind HTTPS. One URL serves every service.
import { DescribeTagsCommand } from '@aws-sdk/client-ec2';
import { abortController } from '../../src/kube/waiting.ts';
import { Aws } from '../../src/platforms/aws/aws.ts';
import { type AwsCall, callOf, unknownKey } from './aws-calls.ts';
import { type Answer, startCloudEndpoint, type CloudEndpoint } from './cloud-endpoint.ts';
import { freePort, startDaemon } from './daemon.ts';
import { outsideProgram } from './outside-programs.ts';

export interface Moto extends CloudEndpoint {
  region: string;
  /** moto lets anyone assume any role. */
  roleARN: string;
  /** What was offered to STS. moto does not check these, so a test has to. */
  webIdentityTokens: string[];
  /** Every call that came through `url`. */
  calls: AwsCall[];
  /** Whether calls that change something in EC2 get `resourceTags`, which costs a call to moto. */
  notesTags?: boolean;
  /** Stands between callers and moto. If it throws, the connection is cut. */
  intercept?: ((call: AwsCall, forward: () => Promise<Answer>) => Answer | Promise<Answer>) | undefined;
  /** For a test's own calls, which are neither recorded nor intercepted. */
  aws(region?: string): Aws;
  /** Returns the ARN of a new key. */
  createKey(): Promise<string>;
  /** Empties the account. */
  reset(): Promise<void>;
}

export const motoCredentials = { accessKeyId: 'AKIAOFATEST', secretAccessKey: 'secret-of-a-test' };
/** moto checks no credentials, so the front refuses this one. */
export const wrongAccessKey = 'AKIAWRONG';

const region = 'us-east-1';
const roleARN = 'arn:aws:iam::123456789012:role/kms-provider';

export async function startMoto(host: string = '127.0.0.1'): Promise<Moto> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;

  async function kms(action: string) {
    const headers = {
      // moto reads the service and the region from this, and checks no signature.
      authorization: `AWS4-HMAC-SHA256 Credential=test/20250101/${region}/kms/aws4_request`,
      'content-type': 'application/x-amz-json-1.1',
      'x-amz-target': `TrentService.${action}`,
    };
    const reply = await fetch(origin, { method: 'POST', headers, body: '{}' });
    if (!reply.ok) throw new Error(`moto answered ${action} with ${reply.status}`);
    return JSON.parse(await reply.text());
  }

  // moto loads a service at its first request, which can take longer than the KMS plug-in waits.
  const daemon = await startDaemon(
    outsideProgram('moto_server'),
    ['--host=127.0.0.1', `--port=${port}`],
    async () => {
      await kms('ListKeys');
      const form = { Action: 'AssumeRoleWithWebIdentity', RoleArn: roleARN, RoleSessionName: 'warm-up' };
      await (await fetch(origin, { method: 'POST', body: new URLSearchParams(form) })).text();
    },
    // Making its thousand sample images takes seconds for each region.
    { MOTO_EC2_LOAD_DEFAULT_AMIS: 'false', AWS_EC2_METADATA_DISABLED: 'true' },
  );

  async function tagsNamedIn({ params }: AwsCall): Promise<AwsCall['resourceTags']> {
    const Values = Object.values(params).filter((value) => /^(i|sg|vol|vpce|vpce-svc)-[\da-f]+$/.test(value));
    if (Values.length === 0) return undefined;
    const { Tags } = await moto
      .aws()
      .ec2.send(new DescribeTagsCommand({ Filters: [{ Name: 'resource-id', Values }] }));
    const tagsOf = (id: string) =>
      Tags.filter(({ ResourceId }) => ResourceId === id).map(({ Key, Value }) => [Key, Value]);
    return Object.fromEntries(Values.map((id) => [id, Object.fromEntries(tagsOf(id))]));
  }

  const sessions = new Map<string, string>();
  const endpoint = await startCloudEndpoint(host, async (request, body, bytes) => {
    const call = callOf(request, body, sessions);
    moto.calls.push(call);
    if (call.caller === wrongAccessKey) return unknownKey(call);
    if (call.params.WebIdentityToken) moto.webIdentityTokens.push(call.params.WebIdentityToken);
    if (moto.notesTags && /^ec2:(?!Describe)/.test(call.action)) call.resourceTags = await tagsNamedIn(call);
    const forward = async (): Promise<Answer> => {
      const headers = Object.entries(request.headers)
        .filter(([name]) => /^(authorization|cache-control|content-(md5|type)|if-|range|x-amz-)/.test(name))
        .map(([name, value]) => [name, String(value)]);
      const reply = await fetch(origin + call.path, {
        method: request.method,
        headers,
        body: body ? bytes : undefined,
      });
      const answer = Buffer.from(await reply.arrayBuffer());
      const text = answer.toString();
      const key = call.params.RoleArn && /<AccessKeyId>(\w+)/.exec(text)?.[1];
      if (key) sessions.set(key, call.params.RoleArn);
      return {
        status: reply.status,
        headers: Object.fromEntries(reply.headers),
        body: text,
        ...(request.headers.range && { bytes: answer }),
      };
    };
    return moto.intercept ? moto.intercept(call, forward) : forward();
  });

  const stopEndpoint = endpoint.stop.bind(endpoint);
  const moto: Moto = Object.assign(endpoint, {
    region,
    roleARN,
    webIdentityTokens: [],
    calls: [],
    aws: (where = region) =>
      new Aws({
        region: where,
        credentials: motoCredentials,
        identity: 'the test',
        endpoints: { '*': origin },
        signal: abortController().signal,
      }),
    createKey: async () => (await kms('CreateKey')).KeyMetadata.Arn,
    async reset() {
      await (await fetch(`${origin}/moto-api/reset`, { method: 'POST' })).text();
    },
    async stop() {
      await Promise.all([stopEndpoint(), daemon.stop()]);
    },
  });
  return moto;
}
