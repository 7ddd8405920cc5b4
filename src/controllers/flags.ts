import { parseArgs } from 'node:util';
import { Dialler } from '../kube/dialler.ts';
import { durationMs } from '../kube/duration.ts';
import { messageOf } from '../kube/errors.ts';
import { parseRegistryOverrides } from '../release/image-rewriting.ts';
import type { Settings } from './context.ts';

export interface OperatorFlags extends Omit<Settings, 'client' | 'log' | 'ownImage' | 'revision'> {
  ownImage: string | undefined;
  healthPort: number;
  healthHost: string | undefined;
  kubeconfig: string | undefined;
  context: string | undefined;
}

export function parseOperatorFlags(args: string[]): OperatorFlags {
  const { values } = parseArgs({
    args,
    options: {
      namespace: { type: 'string', default: 'hypershift' },
      'control-plane-operator-image': { type: 'string' },
      shard: { type: 'string' },
      'health-port': { type: 'string', default: '8081' },
      'health-host': { type: 'string' },
      kubeconfig: { type: 'string' },
      context: { type: 'string' },
      'port-forward': { type: 'boolean' },
      'pull-secret': { type: 'string', multiple: true },
      'allow-cidr': { type: 'string', multiple: true },
      'deny-cidr': { type: 'string', multiple: true },
      'registry-overrides': { type: 'string', multiple: true },
      'assigned-user-ids': { type: 'boolean' },
      'shared-router': { type: 'boolean' },
      'release-info': { type: 'string' },
      'rollout-batch-size': { type: 'string' },
      'rollout-timeout': { type: 'string' },
    },
  });
  const read = <T>(name: keyof typeof values, parse: (text: string) => T): T | undefined => {
    const text = values[name]?.toString();
    try {
      return text === undefined ? undefined : parse(text);
    } catch (error) {
      throw new Error(`--${name}: ${messageOf(error)}`, { cause: error });
    }
  };
  return {
    namespace: values.namespace,
    shard: values.shard || undefined,
    ownImage: values['control-plane-operator-image'] || undefined,
    healthPort: Number(values['health-port']),
    healthHost: values['health-host'],
    kubeconfig: values.kubeconfig,
    context: values.context,
    portForward: values['port-forward'],
    pullSecrets: values['pull-secret'],
    dialler: new Dialler({ allow: values['allow-cidr'], deny: values['deny-cidr'] }),
    registryOverrides: read('registry-overrides', parseRegistryOverrides),
    assignsUserIDs: values['assigned-user-ids'],
    sharedRouter: values['shared-router'],
    releaseInfo: values['release-info'] || undefined,
    rolloutBatchSize: read('rollout-batch-size', countOf),
    rolloutTimeoutMs: read('rollout-timeout', timeoutOf),
  };
}

function countOf(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new Error(`"${text}" is not a whole number of 1 or more`);
  return Number(text);
}

function timeoutOf(text: string): number {
  const ms = durationMs(text);
  if (ms === undefined) throw new Error(`"${text}" is not a duration such as 90s or 1h30m`);
  return ms === 0 ? Infinity : ms;
}
