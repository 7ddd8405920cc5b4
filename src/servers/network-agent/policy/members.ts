// Pods as policies see them.
import type { Container, ContainerPort } from 'kubernetes-types/core/v1.d.ts';
import { canonicalAddress, type Family } from '../../../api/addresses.ts';
import { isFinished } from '../../../kube/readiness.ts';
import type { Pod } from '../../../kube/resources.ts';
import { isAddress } from './ranges.ts';

/** A pod that can be a policy's subject or peer, with its address in one family. */
export interface Member {
  namespace: string;
  labels: Record<string, string> | undefined;
  address: string;
  namedPorts: ContainerPort[];
  isLocal: boolean;
}

/** A pod with only what `membersOf` reads. */
export function policyFacts(pod: Pod): Pod {
  const { apiVersion, kind, metadata, spec } = pod;
  const { name, namespace, uid, resourceVersion } = metadata;
  const identity = { name, namespace, uid, resourceVersion };
  if (!isOnPodNetwork(pod)) return { apiVersion, kind, metadata: identity };
  const { labels, creationTimestamp, deletionTimestamp } = metadata;
  return {
    apiVersion,
    kind,
    metadata: { ...identity, labels, creationTimestamp, deletionTimestamp },
    spec: { nodeName: spec?.nodeName, containers: [{ name: 'all', ports: namedPortsOf(pod) }] },
    status: { podIPs: pod.status?.podIPs },
  };
}

/** In the order of their addresses' text, each of which has one owner. */
export function membersOf(pods: Pod[], nodeName: string, family: Family): Member[] {
  const owners = new Map<string, Pod>();
  for (const pod of pods.filter(isOnPodNetwork)) {
    const ip = pod.status?.podIPs?.find((each) => isAddress(each.ip ?? '', family))?.ip;
    if (!ip) continue;
    const address = family === 'IPv4' ? ip : canonicalAddress(ip);
    const rival = owners.get(address);
    if (!rival || claimOf(pod, nodeName) > claimOf(rival, nodeName)) owners.set(address, pod);
  }
  return [...owners]
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([address, pod]) => ({
      namespace: pod.metadata.namespace ?? '',
      labels: pod.metadata.labels,
      address,
      namedPorts: namedPortsOf(pod),
      isLocal: pod.spec?.nodeName === nodeName,
    }));
}

function isOnPodNetwork(pod: Pod): boolean {
  return !pod.spec?.hostNetwork && !isFinished(pod);
}

/**
 * A status can outlast the pod's hold on its address. The greatest claim wins: this node's pods, which other
 * nodes cannot speak for, then those that are not being deleted, then the youngest.
 */
function claimOf({ metadata, spec }: Pod, nodeName: string): string {
  const { deletionTimestamp, creationTimestamp, uid } = metadata;
  return [Number(spec?.nodeName === nodeName), Number(!deletionTimestamp), creationTimestamp, uid].join(' ');
}

function namedPortsOf({ spec }: Pod): ContainerPort[] {
  const isSidecar = ({ restartPolicy }: Container): boolean => restartPolicy === 'Always';
  return [...(spec?.containers ?? []), ...(spec?.initContainers ?? []).filter(isSidecar)]
    .flatMap(({ ports = [] }) => ports.filter(({ name }) => name))
    .map(({ name, protocol = 'TCP', containerPort }) => ({ name, protocol, containerPort }));
}
