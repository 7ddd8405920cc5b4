import type { Verdict } from '../../api/conditions.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import {
  adminKubeconfigName,
  controlPlaneNamespace,
  customKubeconfigName,
  kubeadminPasswordName,
} from '../../api/names.ts';
import { shardChangeProblems } from '../../api/shard.ts';
import type { Problem } from '../../api/syntax.ts';
import { pullSecretKey } from '../../control-plane/control-plane.ts';
import { inputsOf } from '../../control-plane/inputs.ts';
import { withLingeringKey } from '../../control-plane/supplied-keys.ts';
import type { Namespace, Secret } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import type { Release } from '../../release/releases.ts';
import type { Context } from '../context.ts';
import { findLive } from '../find-live.ts';
import { controlPlaneFor, secretsIn } from '../lookup.ts';
import type { UserNamespace } from '../user-objects.ts';
import { etcdConflicts } from './etcd-sharing.ts';
import { accessChangeProblems, hostNameProblems } from './host-names.ts';
import { type ReadInputs, readInputs } from './inputs.ts';
import { missingNode, missingPriorityClasses } from './unstartable.ts';

/** A cluster, and whatever exists under the names that it needs. */
export interface Surroundings {
  cluster: HostedCluster;
  pullSecret: Secret | undefined;
  kubeconfig: Secret | undefined;
  customKubeconfig: Secret | undefined;
  kubeadminPassword: Secret | undefined;
  namespace: Namespace | undefined;
  inputs: ReadInputs;
  release: Verdict;
  /** The spec's release, once that has been read. */
  wanted: Release | undefined;
  /** How it would share a host name, or keys of an external etcd, with another cluster. */
  conflicts: Problem[];
  /** What the management cluster lacks to start its pods. */
  unstartable: Problem[];
}

export async function surroundingsOf(
  context: Context,
  cluster: HostedCluster,
  userObjects: UserNamespace,
): Promise<Surroundings> {
  const { caches, releases } = context;
  const { namespace, name } = cluster.metadata;
  const namespaceRef = { name: controlPlaneNamespace(cluster.metadata) };
  const live = controlPlaneFor(caches, cluster);
  const pullSecret = userObjects.secrets.get({ namespace, name: cluster.spec.pullSecret.name });
  const find = secretsIn(caches, namespaceRef.name);
  const inUse = live && withLingeringKey(inputsOf(live.spec, find) ?? {}, find);
  const inputs = readInputs(cluster, userObjects, inUse);
  return {
    cluster,
    pullSecret,
    inputs,
    release: releases.check(cluster, secretValue(pullSecret, pullSecretKey), inputs.copies),
    wanted: releases.wanted(cluster),
    conflicts: [
      ...etcdConflicts(caches, cluster),
      ...hostNameProblems(context, cluster),
      ...accessChangeProblems(context, cluster),
      ...shardChangeProblems(cluster),
    ],
    unstartable: [...missingPriorityClasses(caches, cluster), ...missingNode(caches, cluster, live)],
    kubeconfig: userObjects.secrets.get({ namespace, name: adminKubeconfigName(name) }),
    customKubeconfig: userObjects.secrets.get({ namespace, name: customKubeconfigName(name) }),
    kubeadminPassword: userObjects.secrets.get({ namespace, name: kubeadminPasswordName(name) }),
    namespace: await findLive(context, caches.namespaces, namespaceRef),
  };
}
