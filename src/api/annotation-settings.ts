// Upstream's annotations, read into the typed fields of `spec.controlPlane`.
import type { HostedCluster, HostedClusterSpec } from './hosted-cluster.ts';
import type { Problem } from './syntax.ts';

export interface AnnotationSettings {
  controlPlane: HostedClusterSpec['controlPlane'];
  problems: Problem[];
}

export function readAnnotations({ spec }: HostedCluster): AnnotationSettings {
  return { controlPlane: spec.controlPlane, problems: [] };
}

export function isSettingAnnotation(_key: string): boolean {
  return false;
}
