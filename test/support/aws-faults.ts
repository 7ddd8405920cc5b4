// Ways in which AWS behaves and moto does not, each as a value for `moto.intercept`.
import { CreateTagsCommand } from '@aws-sdk/client-ec2';
import { abortController } from '../../src/kube/waiting.ts';
import { Aws } from '../../src/platforms/aws/aws.ts';
import { type AwsCall, awsFailure } from './aws-calls.ts';
import type { Answer } from './cloud-endpoint.ts';
import { type Moto, motoCredentials } from './moto.ts';

export type Intercept = (call: AwsCall, forward: () => Promise<Answer>) => Answer | Promise<Answer>;

/** A client whose calls are recorded and intercepted. */
export function clientOf(moto: Moto, region: string, access: object = {}): Aws {
  const through = { endpoints: { '*': moto.url }, ca: moto.ca, signal: abortController().signal };
  return new Aws({ region, credentials: motoCredentials, identity: 'the file keys', ...through, ...access });
}

export function isMutation({ action }: AwsCall): boolean {
  return !/:(Describe|List|Get)/.test(action);
}

/** moto drops the tags of CreateDhcpOptions. This adds them before `intercept` sees the reply. */
export function withDhcpTags(
  moto: Moto,
  region: string,
  intercept: Intercept = (_, forward) => forward(),
): Intercept {
  return (call, forward) =>
    intercept(call, async () => {
      const answer = await forward();
      if (call.action !== 'ec2:CreateDhcpOptions') return answer;
      const Tags = Object.keys(call.params)
        .filter((key) => /^TagSpecification.*Key$/.test(key))
        .map((key) => ({ Key: call.params[key], Value: call.params[key.replace(/Key$/, 'Value')] }));
      await moto
        .aws(region)
        .ec2.send(new CreateTagsCommand({ Resources: /dopt-\w+/.exec(answer.body), Tags }));
      return answer;
    });
}

export type Interruption = 'before the call' | 'with its reply lost';

/** Ends the caller, through `stop`, at its nth mutating call. */
export function interruptAt(nth: number, how: Interruption, stop: (call: AwsCall) => void): Intercept {
  let count = 0;
  return async (call, forward) => {
    if (!isMutation(call) || ++count < nth) return forward();
    if (count === nth && how === 'with its reply lost') await forward();
    stop(call);
    throw new Error('cut');
  };
}

const keyOf = ({ path, body }: AwsCall): string => `${path} ${body}`;

/** `fault` meets each distinct call the first time that it is made. */
export function atFirst(fault: Intercept): Intercept {
  const seen = new Set<string>();
  return (call, forward) => {
    if (seen.has(keyOf(call))) return forward();
    seen.add(keyOf(call));
    return fault(call, forward);
  };
}

/** After a change, each of EC2's listings is stale once, and a new ID is unknown to the first call that names it. */
export function lagging(): Intercept {
  const answers = new Map<string, Answer>();
  let stale = new Map<string, Answer>();
  const changes = new Set<string>();
  const unknown = new Set<string>();
  return async (call, forward) => {
    // EC2 answers a filter for an ID that it does not know with an empty list, and not with an error.
    const named = Object.entries(call.params).flatMap(([key, value]) =>
      key.startsWith('Filter.') ? [] : value,
    );
    const id = named.find((value) => unknown.has(value));
    if (unknown.delete(id)) return awsFailure(call, 'InvalidID.NotFound');
    const old = stale.get(keyOf(call));
    if (stale.delete(keyOf(call))) return old;
    const answer = await forward();
    if (call.action.startsWith('ec2:Describe')) answers.set(keyOf(call), answer);
    else if (isMutation(call) && !changes.has(keyOf(call))) {
      changes.add(keyOf(call));
      stale = new Map(answers);
    }
    if (/^ec2:(Create|Allocate)/.test(call.action))
      for (const made of answer.body.match(/\b(vpc|subnet|rtb|igw|dopt|nat|eipalloc)-[\da-f]+/g) ?? [])
        unknown.add(made);
    return answer;
  };
}

/** Puts an empty page before each listing that has pages. */
export function paging(): Intercept {
  const pages = new Map<string, Answer>();
  return async (call, forward) => {
    const second = pages.get(/page-\d+/.exec(keyOf(call))?.[0]);
    if (second) return second;
    const token = `page-${pages.size}`;
    const [service, name] = call.action.split(':');
    const first =
      service === 'ec2' && /^Describe(?!Addresses|AvailabilityZones|VpcAttribute)/.test(name)
        ? `<nextToken>${token}</nextToken>`
        : /^Describe(LoadBalancers|TargetGroups)$/.test(name)
          ? `<${name}Result><NextMarker>${token}</NextMarker></${name}Result>`
          : name === 'ListHostedZones' && `<IsTruncated>true</IsTruncated><NextMarker>${token}</NextMarker>`;
    if (!first) return forward();
    pages.set(token, await forward());
    return { status: 200, body: `<${name}Response>${first}</${name}Response>` };
  };
}

/** Changes the replies to one action. */
export function rewriting(action: string, change: (body: string) => string): Intercept {
  return async (call, forward) => {
    const answer = await forward();
    return call.action === action ? { status: answer.status, body: change(answer.body) } : answer;
  };
}
