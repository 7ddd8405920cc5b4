import * as z from 'zod';
import { type KubeObject, resource } from '../kube/resources.ts';
import { sharedStatus, versionStatus } from './control-plane-status.ts';
import { choice, flag, object, options, text, textMap, texts } from './fields.ts';
import { identifier, imageName, timestamp, uuid } from './formats.ts';
import { rotationCheck } from './rotation.ts';
import { sharedSpec } from './spec/cluster.ts';
import { apiVersion } from './version.ts';

const secretKey = z.object({
  name: text('The name of a Secret in this namespace.'),
  key: text('The key that holds the kubeconfig.'),
});

export const hostedControlPlaneSpec = object(
  "The HostedCluster's spec, with its annotations read into their fields.",
  {
    releaseImage: imageName('The release to run.'),
    controlPlaneReleaseImage: imageName('A release for the control plane alone.').optional(),
    ...sharedSpec,
    clusterID: uuid("The cluster's identity.").min(1),
    infraID: identifier('The name that cloud resources are tagged with.').min(1),
    inputs: textMap(
      'The Secret in this namespace that holds a copy of each referenced object, by role.',
    ).optional(),
    operatorRevision: text(
      'The operator that may change this control plane. Any other only watches it.',
    ).optional(),
    departure: choice('Stops its pods for a move. While it is Leaving, etcd runs.', [
      'Leaving',
      'Detached',
    ]).optional(),
    autoscaler: flag('Whether the autoscaler runs, because a pool has autoScaling.').optional(),
    cloudController: flag("Whether the platform's cloud controller manager runs.").optional(),
    clusterAPI: flag("Whether Cluster API's manager and the platform's provider run.").optional(),
    openShiftAPI: flag('Whether the OpenShift API server runs, because the release has it.').optional(),
    kubeconfig: secretKey.describe("Where to write the administrator's kubeconfig.").optional(),
  },
);

export const hostedControlPlaneStatus = options('The state of the control plane.', {
  ready: flag('Whether the API server can be used.').default(false),
  initialized: flag('Whether it has ever been ready.').default(false),
  externalManagedControlPlane: flag('Tells Cluster API that no machine runs the control plane.').default(
    true,
  ),
  rolloutPending: flag('Whether the latest spec has yet to run in full.'),
  kubeConfig: secretKey.describe("Where the administrator's kubeconfig is."),
  customKubeconfig: secretKey.describe('Where the kubeconfig for spec.kubeAPIServerDNSName is.'),
  version: text('The version that was last rolled out in full.'),
  versionStatus,
  releaseImage: text('The release that was last rolled out in full.'),
  lastReleaseImageTransitionTime: timestamp('When releaseImage last changed.'),
  rotationCheck,
  publishedKeyIDs: texts('The service account keys that the operator has published at the issuer.'),
  ...sharedStatus,
});

export type HostedControlPlaneSpec = z.output<typeof hostedControlPlaneSpec>;

export interface HostedControlPlane extends KubeObject {
  spec: HostedControlPlaneSpec;
  status?: z.output<typeof hostedControlPlaneStatus>;
}

export const hostedControlPlanes = resource<HostedControlPlane>(
  apiVersion,
  'HostedControlPlane',
  'hostedcontrolplanes',
);
