import { pullSecretKey, pullSecretName, type ControlPlane } from '../../control-plane/control-plane.ts';
import { type FindSecret, requireValue, signers, trustBundle } from '../../control-plane/keys.ts';
import { endpointURL } from '../../control-plane/publishing.ts';
import { ignitionPayload } from '../../node-config/ignition.ts';
import { type NodeCredentials, workerConfig } from '../../node-config/worker.ts';
import type { Context } from '../context.ts';
import { secretsIn } from '../lookup.ts';
import type { Target } from './target.ts';

/** What a ConfigMap can hold in base64, less some room for a pull secret that grows. */
const maxPayloadKiB = 750;

export function nodeCredentials({ state }: ControlPlane, find: FindSecret): NodeCredentials {
  return {
    apiServerCA: trustBundle(find, signers.root),
    kubeletClientCA: trustBundle(find, signers.kubeletClient),
    pullSecret: requireValue(find, pullSecretName, pullSecretKey),
    renewal: state.nodeRenewal,
  };
}

/** The Ignition config that the target's machines are served. */
export function payloadOf(
  { caches }: Context,
  controlPlane: ControlPlane,
  { input, revision }: Target,
  bootstrapToken: string,
): string {
  const { namespace, endpoints } = controlPlane;
  return ignitionPayload(
    workerConfig(input, revision, {
      apiServerURL: endpointURL(endpoints.forNodes),
      ...nodeCredentials(controlPlane, secretsIn(caches, namespace)),
      bootstrapToken,
    }),
  );
}

export function sizeProblem(payload: string): string | undefined {
  return Buffer.byteLength(payload) > maxPayloadKiB * 1024
    ? `The node config is larger than ${maxPayloadKiB} KiB. Shrink the pool's config, the trust bundles or the pull secret`
    : undefined;
}
