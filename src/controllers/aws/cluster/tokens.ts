// The tokens with which a control plane's pods assume their roles. The operator signs them, so they stay valid
// while the hosted API server is down.
import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { jwtVerify } from 'jose';
import type { HostedControlPlane, HostedControlPlaneSpec } from '../../../api/hosted-control-plane.ts';
import { pausedForMs, untilPauseEnds } from '../../../api/pause.ts';
import { ownerOf } from '../../../control-plane/control-plane.ts';
import { serviceAccountFields, serviceAccountKey } from '../../../control-plane/keys.ts';
import { isOwnedBy, ownedBy } from '../../../control-plane/ownership.ts';
import type { Controller, Result } from '../../../kube/controller.ts';
import { manifest, secrets } from '../../../kube/resources.ts';
import { encodeData, secretValue } from '../../../kube/secret-data.ts';
import { signWebIdentity } from '../../../pki/web-identity.ts';
import { type RoleName, roleNames, roles, tokenSecretName } from '../../../platforms/aws/roles.ts';
import type { Context } from '../../context.ts';
import { controllerOf } from '../../controller-of.ts';
import { isRolloutPending } from '../../hosted-control-plane/state.ts';
import { controlPlaneIn, secretsIn } from '../../lookup.ts';
import { usesToken } from './identities.ts';

const hourMs = 3_600_000;
const lifetimeMs = 24 * hourMs;
// So the operator may be down for this long before a pod loses its role.
const leastLeftMs = 16 * hourMs;

/** Its key is the control-plane namespace. It never calls AWS, so nothing there can delay it. */
export function tokenController(context: Context): Controller {
  const { caches } = context;
  const controller = controllerOf(context, {
    name: 'aws-tokens',
    reconcile: async (namespace, current) => {
      const object = controlPlaneIn(caches, namespace);
      return object?.spec.platform.aws && reconcile(current, object);
    },
  });
  const watched = [serviceAccountKey, ...roleNames.map(tokenSecretName)];
  caches.controlPlanes.onChange(({ metadata }) => controller.enqueue(metadata.namespace ?? ''));
  caches.namespaces.onChange(({ metadata }) => controller.enqueue(metadata.name));
  caches.secrets.onChange(({ metadata: { namespace = '', name } }) => {
    if (watched.some((each) => name.startsWith(each))) controller.enqueue(namespace);
  });
  return controller;
}

function podRoles(spec: HostedControlPlaneSpec): RoleName[] {
  const names: RoleName[] =
    spec.platform.aws?.machineBackEnd === 'ClusterAPI'
      ? ['cloud-controller', 'node-pool']
      : ['cloud-controller'];
  return names.filter((role) => usesToken(spec, role));
}

/** How long until a token must be replaced. It is 0 for one that is damaged or was signed by another key. */
async function untilRenewal(token: string, key: KeyObject, now: number = Date.now()): Promise<number> {
  const verified = await jwtVerify(token, createPublicKey(key)).catch(() => undefined);
  return Math.max((verified?.payload.exp ?? 0) * 1000 - leastLeftMs - now, 0);
}

async function reconcile(context: Context, object: HostedControlPlane): Promise<Result> {
  const { applier, caches, client, signal } = context;
  const { spec } = object;
  const owner = ownerOf(object);
  const find = secretsIn(caches, owner.namespace);
  const pem = secretValue(find(serviceAccountKey), serviceAccountFields.key);
  if (!pem) return undefined;
  const key = createPrivateKey(pem);
  // A pause stops changes. It must not take their role from the pods that run, so tokens are renewed all the same.
  const isPaused = pausedForMs(spec) > 0;
  let nextMs = lifetimeMs - leastLeftMs;
  for (const role of roleNames) {
    const name = tokenSecretName(role);
    const live = find(name);
    if (!podRoles(spec).includes(role)) {
      // Until then, an earlier pod may still mount it.
      if (live && isOwnedBy(owner, live) && !isPaused && !isRolloutPending(object))
        await client.delete(secrets, live.metadata, { uid: live.metadata.uid, signal });
      continue;
    }
    const leftMs = await untilRenewal(secretValue(live, 'token') ?? '', key);
    if (leftMs > 0) nextMs = Math.min(nextMs, leftMs);
    else if (live || !isPaused) {
      const claims = {
        issuer: spec.issuerURL,
        subject: roles[role].subject,
        lifetimeSeconds: lifetimeMs / 1000,
      };
      const data = encodeData({ token: await signWebIdentity(key, claims) });
      // It is no component's, so a rollout does not prune it.
      await applier.apply(ownedBy(owner, manifest(secrets, { metadata: { name }, data })), signal);
    }
  }
  return { requeueAfterMs: untilPauseEnds(spec, nextMs) };
}
