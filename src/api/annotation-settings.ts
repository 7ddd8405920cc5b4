// Upstream's annotations, read into the typed fields of `spec.controlPlane`.
import type { HostedCluster, HostedClusterSpec } from './hosted-cluster.ts';
import { group } from './names.ts';
import type { Problem } from './syntax.ts';

export const restartAnnotation = `${group}/restart-date`;

export interface AnnotationSettings {
  controlPlane: HostedClusterSpec['controlPlane'];
  problems: Problem[];
}

export function readAnnotations({ metadata, spec }: HostedCluster): AnnotationSettings {
  const restartDate = metadata.annotations?.[restartAnnotation];
  return {
    controlPlane: restartDate ? { restartDate, ...spec.controlPlane } : spec.controlPlane,
    problems: [],
  };
}

export function isSettingAnnotation(key: string): boolean {
  return key === restartAnnotation;
}
