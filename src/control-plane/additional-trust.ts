import type { Part } from './component.ts';
import type { Inputs } from './inputs.ts';
import { configMapFor, configMount } from './mounts.ts';
import type { CloudProgram } from './platform-parts.ts';
import { additionalCAs } from './setting-references.ts';

/** Has a Go program trust the spec's authorities, which it reads from the ConfigMap `name`. */
export function additionalTrust(
  name: string,
  inputs: Inputs,
): Required<Pick<Part, 'objects' | 'mounts' | 'env'>> {
  const bundle = additionalCAs(inputs);
  if (!bundle) return { objects: [], mounts: [], env: [] };
  const authorities = configMount(name);
  return {
    objects: [configMapFor(authorities, { 'ca.crt': bundle })],
    mounts: [authorities],
    // Go reads this folder as well as the image's own bundle.
    env: [{ name: 'SSL_CERT_DIR', value: authorities.path }],
  };
}

export function withTrust<T extends CloudProgram>(
  name: string,
  program: T,
  inputs: Inputs,
): T & ReturnType<typeof additionalTrust> {
  const trust = additionalTrust(name, inputs);
  const { objects = [], mounts = [], env = [] } = program;
  return {
    ...program,
    objects: [...objects, ...trust.objects],
    mounts: [...mounts, ...trust.mounts],
    env: [...env, ...trust.env],
  };
}
