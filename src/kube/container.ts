// Pieces of a container's spec that every renderer needs.
import type { Container, EnvVar, HTTPGetAction, SecurityContext } from 'kubernetes-types/core/v1.d.ts';

/** Command-line flags, in order. Undefined values are left out. */
export function flags(values: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `--${name}=${literal(String(value))}`);
}

/** The kubelet expands `$(NAME)` in commands and environment values unless the dollar is doubled. */
export function literal(text: string): string {
  return text.split('$').join('$$');
}

/** Without the variables that have no value. */
export function environment(values: Record<string, string | undefined>): EnvVar[] {
  return Object.entries(values).flatMap(([name, value]) => (value ? { name, value: literal(value) } : []));
}

export function fieldEnv(name: string, fieldPath: string): EnvVar {
  return { name, valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath } } };
}

export interface Health extends Pick<HTTPGetAction, 'port' | 'scheme' | 'host'> {
  live: string;
  ready: string;
  /** For the first check, where that asks for more than `ready`. */
  started?: string | undefined;
  /** Where readiness is served on a port of its own. */
  readyPort?: number;
}

export function probes({
  live,
  ready,
  started = ready,
  readyPort,
  ...target
}: Health): Pick<Container, `${'startup' | 'liveness' | 'readiness'}Probe`> {
  const readiness = { ...target, port: readyPort ?? target.port, path: ready };
  return {
    // The kubelet checks readiness as soon as this passes, so a pod is ready within a second of its program.
    startupProbe: {
      httpGet: { ...readiness, path: started },
      periodSeconds: 1,
      timeoutSeconds: 5,
      failureThreshold: 300,
    },
    readinessProbe: { httpGet: readiness, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 3 },
    livenessProbe: {
      httpGet: { ...target, path: live },
      periodSeconds: 20,
      timeoutSeconds: 10,
      failureThreshold: 5,
    },
  };
}

export function unprivileged(...capabilities: string[]): SecurityContext {
  return {
    allowPrivilegeEscalation: false,
    readOnlyRootFilesystem: true,
    capabilities: { drop: ['ALL'], ...(capabilities.length > 0 && { add: capabilities }) },
  };
}
