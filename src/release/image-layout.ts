// Kubernetes' images keep a program in / or /usr/local, and OpenShift's keep it in /usr/bin or /usr/sbin.
import { posix } from 'node:path';
import type { Container, EnvVar } from 'kubernetes-types/core/v1.d.ts';
import type { Release } from './releases.ts';

/** With this, the container runtime finds a program by its name alone in either. */
export const eitherLayout: EnvVar = {
  name: 'PATH',
  value: '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/',
};

const bindsLowPorts = 'NET_BIND_SERVICE';

/** A container that was written for Kubernetes' images, made to start from those of this release. */
export function fitted({ openShift }: Release, container: Container): Container {
  const { command: [program, ...args] = [], env = [], securityContext = {} } = container;
  if (!openShift || !program?.startsWith('/')) return container;
  const { capabilities } = securityContext;
  return {
    ...container,
    command: [posix.basename(program), ...args],
    env: [...env, eitherLayout],
    // OpenShift's HAProxy carries this as a file capability, and cannot be executed without it.
    ...(program.endsWith('/haproxy') && {
      securityContext: { ...securityContext, capabilities: { ...capabilities, add: [bindsLowPorts] } },
    }),
  };
}
