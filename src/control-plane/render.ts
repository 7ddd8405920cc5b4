import type { Container, PodSecurityContext, PodTemplateSpec, Volume } from 'kubernetes-types/core/v1.d.ts';
import { restartAnnotation } from '../api/annotation-settings.ts';
import { annotations, labels, managedBy } from '../api/names.ts';
import { hasSuppliedCertificates } from '../api/pki-settings.ts';
import { securityContextSchema } from '../api/pod-schemas.ts';
import { isOwnLabel, settingsFor } from '../api/pod-settings.ts';
import type { PodSettings } from '../api/spec/control-plane-pods.ts';
import { contentHash } from '../kube/content-hash.ts';
import { fipsEnv } from '../kube/fips.ts';
import {
  configMaps,
  type Deployment,
  deployments,
  isKind,
  type KubeObject,
  manifest,
  podDisruptionBudgets,
  secrets,
  type StatefulSet,
  statefulSets,
} from '../kube/resources.ts';
import { fitted } from '../release/image-layout.ts';
import { type Component, type InitContainerSpec, podsOf, type Rendering } from './component.ts';
import { renderContainer } from './container.ts';
import { type ControlPlane, pullSecretName } from './control-plane.ts';
import type { FindSecret } from './keys.ts';
import type { Mount } from './mounts.ts';
import { egressPolicies } from './network-policies.ts';
import { ownedBy } from './ownership.ts';
import { placement } from './placement.ts';
import { replicasOf } from './replicas.ts';

export type Workload = Deployment | StatefulSet;

const userID = 1001;

export function renderComponent(
  component: Component,
  controlPlane: ControlPlane,
  findSecret: FindSecret,
): { objects: KubeObject[]; workload: Workload } {
  const { name } = component;
  const rendering = component.render(controlPlane);
  const template = podTemplate(name, rendering, controlPlane, findSecret);
  const wanted = replicasOf(name, controlPlane.spec, controlPlane.state);
  const { replicas = wanted, objects = [] } = rendering;
  const budgets = replicas > 1 ? [disruptionBudget(name, wanted)] : [];
  const owned = <T extends KubeObject>(object: T): T => ownedBy(controlPlane, object, name);
  return {
    objects: [...objects, ...budgets, ...egressPolicies(name, rendering, controlPlane)].map(owned),
    workload: owned(workload(name, replicas, rendering, template)),
  };
}

export function disruptionBudget(name: string, wanted: number): KubeObject {
  return manifest(podDisruptionBudgets, {
    metadata: { name },
    spec: {
      selector: podsOf(name),
      // Not `maxUnavailable`, which would give up the quorum of an etcd that has only two members so far.
      minAvailable: wanted - 1,
      // A pod that serves nothing must not hold up a drain.
      unhealthyPodEvictionPolicy: 'AlwaysAllow',
    },
  });
}

function workload(
  name: string,
  replicas: number,
  { storage }: Rendering,
  template: PodTemplateSpec,
): Workload {
  const spec = { replicas, revisionHistoryLimit: 2, selector: podsOf(name), template };
  if (!storage) {
    // With a pod in every zone there is no room for one more, so an old pod must go first.
    const rollingUpdate =
      replicas > 1 ? { maxSurge: 0, maxUnavailable: 1 } : { maxSurge: 1, maxUnavailable: 0 };
    return manifest(deployments, {
      metadata: { name },
      spec: { ...spec, strategy: { type: 'RollingUpdate', rollingUpdate } },
    });
  }
  return manifest(statefulSets, {
    metadata: { name },
    spec: {
      ...spec,
      serviceName: storage.service,
      // Members cannot become ready one by one, since each needs a quorum. This cannot be changed later.
      podManagementPolicy: 'Parallel',
      ...(storage.onDelete && { updateStrategy: { type: 'OnDelete' } }),
      volumeClaimTemplates: [{ metadata: { name: storage.claim }, spec: storage.spec }],
    },
  });
}

function podTemplate(
  name: string,
  rendering: Rendering,
  controlPlane: ControlPlane,
  findSecret: FindSecret,
): PodTemplateSpec {
  const { containers, initContainers = [] } = rendering;
  const allMounts = [...containers, ...initContainers].flatMap((each) => each.mounts);
  const mounts = [...new Map(allMounts.map((each) => [each.name, each])).values()];
  const config = mounts
    .filter(({ restartsNothing }) => !restartsNothing)
    .map((mount) => mountedData(mount, rendering, findSecret));
  const { namespace, spec, state } = controlPlane;
  const settings = settingsFor(name, spec);
  const restartDate = spec.controlPlane?.restartDate;
  const render = (each: InitContainerSpec): Container =>
    fitted(
      controlPlane.release,
      renderContainer(
        name,
        spec.fips ? { ...each, env: [...(each.env ?? []), ...fipsEnv(each.command)] } : each,
        settings,
      ),
    );
  return {
    metadata: {
      labels: {
        app: name,
        ...Object.fromEntries(Object.entries(settings.labels ?? {}).filter(([key]) => !isOwnLabel(key))),
        [labels.managedBy]: managedBy,
        [labels.component]: name,
        [labels.controlPlane]: namespace,
      },
      annotations: {
        [annotations.cluster]: controlPlane.cluster,
        [annotations.releaseImage]: controlPlane.release.name,
        [annotations.configHash]: contentHash(config),
        ...(restartDate && { [restartAnnotation]: restartDate }),
      },
    },
    spec: {
      ...placement({ component: name, namespace, spread: replicasOf(name, spec, state) > 1 }, settings),
      priorityClassName: settings.priorityClassName,
      ...(rendering.graceSeconds && { terminationGracePeriodSeconds: rendering.graceSeconds }),
      serviceAccountName: rendering.serviceAccount,
      automountServiceAccountToken: rendering.serviceAccount !== undefined,
      // etcd would read the variables of the Service `etcd-client` as its own settings.
      enableServiceLinks: false,
      imagePullSecrets: [{ name: pullSecretName }],
      securityContext: securityContext(controlPlane, settings),
      ...(initContainers.length > 0 && { initContainers: initContainers.map(render) }),
      containers: containers.map(render),
      volumes: mounts
        .filter(({ source }) => source)
        .map((mount) => volumeOf(mount, hasSuppliedCertificates(spec) ? findSecret : undefined)),
    },
  };
}

/** `findCopy` leads from the name of a certificate that the user supplies to our checked copy. */
function volumeOf({ name, source }: Mount, findCopy: FindSecret | undefined): Volume {
  const secretName = source?.secret && findCopy?.(name)?.metadata.name;
  return { name, ...source, ...(secretName && { secret: { ...source.secret, secretName } }) };
}

function securityContext({ management }: ControlPlane, settings: PodSettings): PodSecurityContext {
  const chosen = securityContextSchema.parse(settings.securityContext ?? {});
  const user = chosen.runAsUser ?? userID;
  return {
    runAsNonRoot: true,
    // At each start the kubelet opens a volume's files to `fsGroup`, so etcd keeps its data when its user changes.
    ...(!management.assignsUserIDs && { runAsUser: user, runAsGroup: user, fsGroup: user }),
    seccompProfile: { type: 'RuntimeDefault' },
    ...chosen,
  };
}

function mountedData({ name, source }: Mount, { objects = [] }: Rendering, findSecret: FindSecret): unknown {
  if (!source?.secret && !source?.configMap) return undefined;
  const holder = source.secret
    ? (objects.filter((object) => isKind(secrets, object)).find(({ metadata }) => metadata.name === name) ??
      findSecret(name))
    : objects.filter((object) => isKind(configMaps, object)).find(({ metadata }) => metadata.name === name);
  if (!holder) throw new Error(`${name} is mounted but does not exist`);
  return holder.data;
}
