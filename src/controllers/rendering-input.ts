import type { HostedControlPlane } from '../api/hosted-control-plane.ts';
import { controlPlaneOf, type ControlPlane } from '../control-plane/control-plane.ts';
import type { Management } from '../control-plane/management.ts';
import { platformParts, withPlatformImages } from '../platforms/parts.ts';
import { checkedSpec } from './checked-spec.ts';
import type { Context } from './context.ts';
import { secretsIn } from './lookup.ts';

/** A HostedControlPlane with all that it names looked up. Undefined while some of that is missing. */
export function renderingInput(context: Context, object: HostedControlPlane): ControlPlane | undefined {
  const { caches, releases, registryOverrides = [] } = context;
  const { namespace = '' } = object.metadata;
  const spec = checkedSpec(object.spec);
  return controlPlaneOf(
    { ...object, spec },
    {
      findRelease: (name) => {
        const release = releases.find(namespace, name);
        return release && withPlatformImages(spec, release);
      },
      findSecret: secretsIn(caches, namespace),
      platformParts,
      registryOverrides,
      dialRanges: context.dialler.ranges,
      management: managementOf(context),
    },
  );
}

export function requireRenderingInput(context: Context, object: HostedControlPlane): ControlPlane {
  const controlPlane = renderingInput(context, object);
  if (!controlPlane)
    throw new Error('the release or a referenced object has not been copied to the namespace');
  return controlPlane;
}

export function managementOf({ assignsUserIDs, caches, namespace, pullSecrets }: Context): Management {
  const apiServers = caches.apiEndpoints
    .list()
    .flatMap(({ endpoints, ports }) =>
      (endpoints ?? [])
        .flatMap(({ addresses }) => addresses)
        .flatMap((host) => (ports ?? []).map(({ port = 443 }) => ({ host, port }))),
    );
  return { assignsUserIDs, operatorNamespace: namespace, pullSecrets, apiServers };
}
