import { isRolledOut } from '../../kube/readiness.ts';
import type { Crd, Deployment, Pod } from '../../kube/resources.ts';
import type { Step } from '../progress.ts';

export function crdStep(name: string, crd: Crd | undefined): Step {
  const conditions = crd?.status?.conditions ?? [];
  const done = conditions.some(({ type, status }) => type === 'Established' && status === 'True');
  const obstacle = conditions.find(({ type, status }) => type === 'NamesAccepted' && status === 'False');
  return { name, done, message: done ? 'established' : obstacle?.message };
}

export function operatorStep(deployment: Deployment | undefined, pods: Pod[]): Step {
  const name = 'operator';
  if (!deployment) return { name, done: false, message: 'its Deployment is gone' };
  if (isRolledOut(deployment)) return { name, done: true, message: 'available' };
  const refusal = deployment.status?.conditions?.find(({ type }) => type === 'ReplicaFailure')?.message;
  const message =
    refusal ?? pods.map(podObstacle).find(Boolean) ?? (pods.length > 0 ? 'starting' : 'no pod yet');
  return { name, done: false, message };
}

function podObstacle({ status }: Pod): string | undefined {
  const scheduling = status?.conditions?.find(({ type }) => type === 'PodScheduled');
  if (scheduling?.status === 'False') return scheduling.message;
  const [container] = status?.containerStatuses ?? [];
  const waiting = container?.state?.waiting;
  if (!waiting) return undefined;
  const lastWords = container.lastState?.terminated?.message?.trim().split('\n').at(-1);
  return [waiting.reason, lastWords ?? waiting.message].filter(Boolean).join(': ');
}
