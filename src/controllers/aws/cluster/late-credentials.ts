import type { HostedCluster } from '../../../api/hosted-cluster.ts';
import { hostedControlPlanes, type HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import { ownerOf } from '../../../control-plane/control-plane.ts';
import { ownedBy } from '../../../control-plane/ownership.ts';
import { credentialsInput, roleNames, roles } from '../../../platforms/aws/roles.ts';
import type { Context } from '../../context.ts';
import { readInputs } from '../../hosted-cluster/inputs.ts';

/**
 * The spec of a cluster that is being deleted is no longer handed down. Its credentials still are, since new ones may
 * be what the deletion waits for. Where a Secret was deleted along with the cluster, its copy goes on serving.
 */
export async function handDownCredentials(
  { applier, caches, client, signal, userObjects }: Context,
  cluster: HostedCluster,
  live: HostedControlPlane,
): Promise<HostedControlPlane> {
  const { copies } = readInputs(cluster, await userObjects.in(cluster.metadata.namespace ?? '', signal));
  const [wanted, current] = [cluster.spec.platform.aws, live.spec.platform.aws];
  let controlPlane = live;
  for (const role of roleNames) {
    const { arnField, secretField } = roles[role];
    const input = credentialsInput(role);
    const [copy, secret, arn] = [copies[input], wanted?.[secretField], wanted?.rolesRef?.[arnField]];
    let spec: object | undefined;
    if (copy) {
      await applier.apply(ownedBy(ownerOf(live), copy), signal);
      if (copy.metadata.name !== live.spec.inputs?.[input])
        spec = { inputs: { [input]: copy.metadata.name }, platform: { aws: { [secretField]: secret } } };
    } else if (
      arn &&
      !secret?.name &&
      (current?.[secretField]?.name || arn !== current?.rolesRef?.[arnField])
    ) {
      spec = {
        inputs: { [input]: null },
        platform: { aws: { [secretField]: null, rolesRef: { [arnField]: arn } } },
      };
    }
    if (spec)
      controlPlane = caches.controlPlanes.observe(
        await client.patch(hostedControlPlanes, live.metadata, { spec }, { signal }),
      );
  }
  return controlPlane;
}
