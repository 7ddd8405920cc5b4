// A permission with its reason. Policies and the page that lists them are both made from these.
import { isDeepStrictEqual } from 'node:util';
import { clusterTag } from '../names.ts';

/** By operator, then by key. */
export type Condition = Record<string, Record<string, string | string[]>>;

export interface Statement {
  Sid?: string;
  Effect: 'Allow';
  Principal?: '*' | Record<string, string>;
  Action: string[];
  Resource?: string[];
  Condition?: Condition;
}

export interface PolicyDocument {
  Version: '2012-10-17';
  Statement: Statement[];
}

export interface Grant {
  /** Starts with CloudProvider, ClusterApi or Ebs where that program makes the calls, and not one of ours. */
  sid: string;
  why: string;
  actions: string[];
  /** All, if unset: for actions that AWS does not tie to a resource. */
  on?: string[];
  when?: Condition;
}

export interface Account {
  partition: string;
  account: string;
}

export interface Scope extends Account {
  infraID: string;
}

export function documentOf(...statements: Omit<Statement, 'Effect'>[]): PolicyDocument {
  return { Version: '2012-10-17', Statement: statements.map((rest) => ({ Effect: 'Allow', ...rest })) };
}

export function policyOf(grants: Grant[]): PolicyDocument {
  return documentOf(
    ...grants.map(({ sid, actions, on = ['*'], when }) => ({
      Sid: sid,
      Action: actions,
      Resource: on,
      ...(when && { Condition: when }),
    })),
  );
}

/** IAM returns a document URL-encoded, and may write a list of one as its item. */
export function isSameDocument(stored: string | undefined, wanted: PolicyDocument): boolean {
  const parse = (text: string): unknown =>
    JSON.parse(text, (_, value: unknown) => (Array.isArray(value) && value.length === 1 ? value[0] : value));
  if (!stored) return false;
  const text = stored.trimStart().startsWith('{') ? stored : decodeURIComponent(stored);
  return isDeepStrictEqual(parse(text), parse(JSON.stringify(wanted)));
}

export function actionsOf(service: string, ...names: string[]): string[] {
  return names.map((name) => `${service}:${name}`);
}

export function iamARN({ partition, account }: Account, resource: string): string {
  return `arn:${partition}:iam::${account}:${resource}`;
}

/** In any account, since images and shared subnets belong to others. */
export function ec2ARNs({ partition }: Pick<Account, 'partition'>, ...types: string[]): string[] {
  return types.map((type) => `arn:${partition}:ec2:*:*:${type}/*`);
}

export function ifOwned({ infraID }: Scope): Condition {
  return { StringEquals: { [`aws:ResourceTag/${clusterTag(infraID)}`]: 'owned' } };
}

export function ifTaggedAsOwned({ infraID }: Scope): Condition {
  return { StringEquals: { [`aws:RequestTag/${clusterTag(infraID)}`]: 'owned' } };
}

/** Without its condition, a role could tag anything as its own, and then delete it. */
export function tagAtCreation(sid: string, creations: string[]): Grant {
  return {
    sid,
    why: 'Tag what it makes, only as it makes it',
    actions: ['ec2:CreateTags'],
    when: { StringEquals: { 'ec2:CreateAction': creations } },
  };
}

export function serviceLinkedRole(scope: Scope, sid: string, service: string): Grant {
  const principal = `${service}.amazonaws.com`;
  return {
    sid,
    why: `Have AWS make its own role for ${service}, on the account's first use`,
    actions: ['iam:CreateServiceLinkedRole'],
    on: [iamARN(scope, `role/aws-service-role/${principal}/*`)],
    when: { StringEquals: { 'iam:AWSServiceName': principal } },
  };
}

/** Pools and storage classes name their keys later, so these are limited by the way of use and not by key. */
export function volumeEncryption({ partition }: Scope, sid: string): Grant[] {
  const on = [`arn:${partition}:kms:*:*:key/*`];
  // KMS uses this suffix in every partition.
  const throughEc2 = { StringLike: { 'kms:ViaService': 'ec2.*.amazonaws.com' } };
  return [
    {
      sid,
      why: 'Let EC2 encrypt volumes with a key of yours',
      actions: actionsOf('kms', 'Decrypt', 'DescribeKey', 'GenerateDataKeyWithoutPlaintext', 'ReEncrypt*'),
      on,
      when: throughEc2,
    },
    {
      sid: `${sid}Grant`,
      why: 'Let EC2 attach such volumes',
      actions: ['kms:CreateGrant'],
      on,
      when: { ...throughEc2, Bool: { 'kms:GrantIsForAWSResource': 'true' } },
    },
  ];
}
