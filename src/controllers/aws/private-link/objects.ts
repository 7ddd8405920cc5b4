// What stands for a connection in the control plane's namespace.
import { type AwsEndpointService, awsEndpointServices } from '../../../api/aws-endpoint-service.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import { ownerOf } from '../../../control-plane/control-plane.ts';
import { ownedBy } from '../../../control-plane/ownership.ts';
import { endpointRecords, endpointRecordsName } from '../../../control-plane/published-objects.ts';
import { routerServices } from '../../../control-plane/publishing.ts';
import { manifest, services } from '../../../kube/resources.ts';
import type { Context } from '../../context.ts';

export function linkObject(
  controlPlane: HostedControlPlane,
  networkLoadBalancerName: string,
  subnetIDs: string[] | undefined,
): AwsEndpointService {
  const resourceTags = controlPlane.spec.platform.aws?.resourceTags;
  return ownedBy(
    ownerOf(controlPlane),
    manifest(awsEndpointServices, {
      metadata: { name: routerServices.private },
      spec: {
        networkLoadBalancerName,
        ...(subnetIDs && { subnetIDs }),
        ...(resourceTags && { resourceTags }),
      },
    }),
  );
}

/** Has external-dns point the spec's own host names at the endpoint, while they lead nowhere else. */
export async function publishHost(
  { applier, caches, client, signal }: Context,
  controlPlane: HostedControlPlane,
  host: string,
): Promise<void> {
  const wanted = endpointRecords(controlPlane.spec, host);
  const live = caches.services.get({ namespace: controlPlane.metadata.namespace, name: endpointRecordsName });
  if (wanted) await applier.apply(ownedBy(ownerOf(controlPlane), wanted), signal);
  else if (live) await client.delete(services, live.metadata, { uid: live.metadata.uid, signal });
}
