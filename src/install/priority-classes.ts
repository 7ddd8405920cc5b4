import type { PriorityClass } from 'kubernetes-types/scheduling/v1.d.ts';
import { priorityClassNames } from '../api/components.ts';
import { type KubeObject, manifest, resource, type Stored } from '../kube/resources.ts';

export const priorityClassKind = resource<Stored<PriorityClass>>(
  'scheduling.k8s.io/v1',
  'PriorityClass',
  'priorityclasses',
  'Cluster',
);

/** Upstream's names and values. A class's value cannot be changed once it exists. */
export function priorityClasses(): KubeObject[] {
  const { controlPlane, apiCritical, etcd, operator } = priorityClassNames;
  return [
    priorityClass(controlPlane, 100_000_000, 'For the pods of hosted control planes.'),
    priorityClass(apiCritical, 100_001_000, 'For the pods that serve the APIs of hosted clusters.'),
    priorityClass(etcd, 100_002_000, 'For the etcd members of hosted clusters.'),
    priorityClass(operator, 100_003_000, 'For the HyperShift operator.'),
  ];
}

function priorityClass(name: string, value: number, description: string): KubeObject {
  return manifest(priorityClassKind, { metadata: { name }, value, description });
}
