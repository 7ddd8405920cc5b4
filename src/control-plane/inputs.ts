// The Secrets and ConfigMaps that a spec refers to. Each is checked, then copied to the control-plane namespace
// under a name that holds a hash of its content. A spec and all that it refers to therefore change in one write.
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { secretValues } from '../kube/secret-data.ts';
import type { FindSecret } from './keys.ts';

/** Text by key, without byte order mark or carriage returns. */
export type Values = Record<string, string>;

export interface Reference {
  /** What renderers ask for it by. A DNS label of at most 40 characters. */
  role: string;
  /** The field that holds the reference. */
  path: string;
  kind: 'Secret' | 'ConfigMap';
  /** Empty if the spec does not set it. */
  name: string | undefined;
  /** The keys that it must have. If there are none, every key is copied. */
  keys: string[];
  optionalKeys?: string[];
  /** If it is missing or wrong, the spec is handed down without it. */
  dispensable?: true;
  /** Its values are not text, and are given in base64. */
  binary?: true;
  /** Its values are copied without the space around them, such as the line end that a file leaves. */
  trimmed?: true;
  /** What is wrong with the content, as the end of a sentence that starts with the object's name. */
  problem?: (values: Values, inUse: Values | undefined) => string | undefined;
}

interface Input {
  /** The copy, which a pod can mount. It is a Secret whatever the original is. */
  secret: string;
  values: Values;
}

/** By role. */
export type Inputs = Partial<Record<string, Input>>;

/** Undefined if a copy is missing. */
export function inputsOf(spec: Pick<HostedControlPlaneSpec, 'inputs'>, find: FindSecret): Inputs | undefined {
  const inputs: Inputs = {};
  for (const [role, name] of Object.entries(spec.inputs ?? {})) {
    const secret = find(name);
    if (!secret) return undefined;
    inputs[role] = { secret: name, values: secretValues(secret) };
  }
  return inputs;
}
