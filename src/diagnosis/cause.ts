// Part of `status -o json`, which scripts rely on: add fields and kinds, but change none.
import { keyOf } from '../kube/keys.ts';
import type { KubeObject } from '../kube/resources.ts';

export interface Cause {
  kind:
    | 'OperatorDown'
    | 'Configuration'
    | 'ImagePull'
    | 'UnboundVolume'
    | 'PendingLoadBalancer'
    | 'Unschedulable'
    | 'OutOfMemory'
    | 'CannotStart'
    | 'CrashLoop'
    | 'Condition';
  /** Such as "Pod clusters-demo/etcd-0". */
  object: string;
  problem: string;
  next: string;
}

export function describeObject({ kind, metadata }: KubeObject): string {
  return `${kind} ${keyOf(metadata)}`;
}

export function kubectlOn(verb: string, { kind, metadata }: KubeObject): string {
  return `kubectl ${verb} -n ${metadata.namespace} ${kind.toLowerCase()}/${metadata.name}`;
}
