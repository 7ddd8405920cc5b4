import type { Condition } from '../api/conditions.ts';
import { labels } from '../api/names.ts';
import { shardOf } from '../api/shard.ts';
import type { Pod } from '../kube/resources.ts';
import { type Cause, describeObject, kubectlOn } from './cause.ts';
import { isProblem } from './findings.ts';
import { ageMs, podCause } from './pod-causes.ts';
import { lastWarning, type Scene } from './scene.ts';

/** Conditions that blame the spec, or what it refers to. */
const ofConfiguration = ['ValidConfiguration', 'ValidReleaseImage', 'SupportedHostedCluster'];
/** These only repeat another. */
const summaries = ['Degraded', 'AllSettingsApplied'];
/** A cloud takes about this long for a load balancer, so until then one is only worth a mention. */
const balancerMs = 3 * 60_000;

/** The root causes of a cluster's trouble, the deepest first. What merely follows from one is left out. */
export function diagnose(scene: Scene): Cause[] {
  const found = [
    ...operatorCauses(scene),
    ...configurationCauses(scene),
    ...balancerCauses(scene),
    ...podCauses(scene),
  ];
  return found.length > 0 ? found : conditionCauses(scene);
}

function operatorCauses({ cluster, operators, operatorLease }: Scene): Cause[] {
  const [operator] = operators ?? [];
  const shard = shardOf(cluster);
  // One may run outside the cluster.
  const isLed = operatorLease?.some(
    ({ spec }) =>
      spec?.holderIdentity &&
      Date.parse(spec.renewTime ?? '') + (spec.leaseDurationSeconds ?? 0) * 1000 > Date.now(),
  );
  if (!operators || isLed !== false || operator?.status?.readyReplicas) return [];
  return [
    {
      kind: 'OperatorDown',
      object: operator ? describeObject(operator) : 'the operator',
      problem: 'No operator is running, so nothing is reconciled and this status may be stale',
      next: operator
        ? `See: kubectl describe pods -n ${operator.metadata.namespace}`
        : `Run: hypershift install${shard ? ` --shard ${shard}` : ''}`,
    },
  ];
}

function configurationCauses({ cluster }: Scene): Cause[] {
  return (cluster.status?.conditions ?? [])
    .filter(({ type, status }) => ofConfiguration.includes(type) && status === 'False')
    .map(({ message }) => ({
      kind: 'Configuration',
      object: describeObject(cluster),
      problem: message,
      next: `Supply what is missing, or correct the spec: ${kubectlOn('edit', cluster)}`,
    }));
}

function balancerCauses(scene: Scene): Cause[] {
  return (scene.services ?? [])
    .filter(({ spec, status }) => spec?.type === 'LoadBalancer' && !status?.loadBalancer?.ingress?.length)
    .map((service) => {
      const warning = lastWarning(scene, service);
      const patience =
        !warning && ageMs(service) < balancerMs ? 'A cloud may take three minutes. After that: ' : '';
      return {
        kind: 'PendingLoadBalancer',
        object: describeObject(service),
        problem: `Its load balancer is pending: ${warning ?? 'no controller has given it an address'}`,
        next: warning
          ? `Mend what the cloud reports. See: ${kubectlOn('describe', service)}`
          : `${patience}Install MetalLB or your cloud's controller manager, or create the cluster again with NodePort publishing`,
      };
    });
}

/** In the order of start-up. A crash that comes after another fault is taken for its symptom. */
function podCauses(scene: Scene): Cause[] {
  const causes = (scene.cluster.status?.components ?? []).flatMap(({ name }) =>
    podsOfComponent(scene, name).flatMap((pod) => podCause(scene, pod) ?? []),
  );
  const isSymptom = ({ kind }: Cause, index: number): boolean => kind === 'CrashLoop' && index > 0;
  const isRepeat = ({ problem }: Cause, index: number): boolean =>
    causes.findIndex((each) => each.problem === problem) < index;
  return causes.filter((cause, index) => !isSymptom(cause, index) && !isRepeat(cause, index));
}

export function podsOfComponent({ pods = [] }: Scene, component: string): Pod[] {
  return pods.filter(({ metadata }) => metadata.labels?.[labels.component] === component);
}

/** Where no object shows a fault, the operator's own words are the best there is. */
function conditionCauses({ cluster, pools }: Scene): Cause[] {
  const isTrouble = (condition: Condition): boolean =>
    isProblem(condition) && !summaries.includes(condition.type) && !isWaiting(condition);
  const [first] = [cluster, ...pools].flatMap((object) =>
    (object.status?.conditions ?? []).filter(isTrouble).map((condition) => ({ object, condition })),
  );
  if (!first || cluster.metadata.deletionTimestamp) return [];
  const { type, reason, message } = first.condition;
  return [
    {
      kind: 'Condition',
      object: describeObject(first.object),
      problem: message || `${type} is ${reason}`,
      next: `Look up ${type} and ${reason} in docs/troubleshooting.md`,
    },
  ];
}

const patienceMs = 2 * 60_000;

/** Something that is on its way is no trouble at first. */
function isWaiting({ reason, lastTransitionTime }: Condition): boolean {
  return (
    /^Waiting|WaitingForCreate$|^ComponentsNotAvailable$|^ServiceNotPublished$/.test(reason) &&
    Date.now() - Date.parse(lastTransitionTime) < patienceMs
  );
}
