// What Cluster API must have before it makes any machine of a cluster.
import type { OwnerReference } from 'kubernetes-types/meta/v1.d.ts';
import { hostedControlPlanes, type HostedControlPlane } from '../../api/hosted-control-plane.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { ownedBy } from '../../control-plane/ownership.ts';
import { manifest } from '../../kube/resources.ts';
import {
  capiClusters,
  clusterNameLabel,
  coreGroup,
  referenceTo,
  type CapiCluster,
  type InfrastructureCluster,
} from './kinds.ts';
import type { Provider } from './provider.ts';

/** Both are named for the infra ID, which providers put in their tags and in provider IDs. */
export function clusterObjects(
  provider: Provider,
  controlPlane: ControlPlane,
  { metadata }: HostedControlPlane,
): { infrastructure: InfrastructureCluster; cluster: CapiCluster } {
  const { spec, endpoints } = controlPlane;
  const name = spec.infraID;
  const labels = { [clusterNameLabel]: name };
  const controlPlaneEndpoint = { host: endpoints.forNodes.host, port: endpoints.forNodes.port };
  const infrastructure = manifest(provider.kinds.cluster, {
    metadata: { name, labels, annotations: { [`${coreGroup}/managed-by`]: 'external' } },
    spec: { ...provider.infrastructure(spec), controlPlaneEndpoint },
  });
  const cluster = manifest(capiClusters, {
    metadata: { name, labels },
    spec: {
      controlPlaneEndpoint,
      infrastructureRef: referenceTo(provider.kinds.cluster, name),
      // Without one, the manager would wait for control-plane machines, and neither drain nor repair a node.
      controlPlaneRef: referenceTo(hostedControlPlanes, metadata.name),
    },
  });
  return { infrastructure: ownedBy(controlPlane, infrastructure), cluster: ownedBy(controlPlane, cluster) };
}

/** The manager goes no further until a control plane has these. It would write them, but may only read ours. */
export function controlPlaneMarks(
  { apiVersion, kind, metadata: { name, uid = '' } }: CapiCluster,
  infrastructure: InfrastructureCluster,
): {
  labels: Record<string, string>;
  ownerReferences: OwnerReference[];
} {
  // Before 1.13 it insists on being the controller, and since then on not being it. What it wrote itself tells which.
  const written = infrastructure.metadata.ownerReferences?.find((owner) => owner.uid === uid);
  const controller = written ? written.controller === true : true;
  return {
    labels: { [clusterNameLabel]: name },
    ownerReferences: [{ apiVersion, kind, name, uid, controller, blockOwnerDeletion: true }],
  };
}
