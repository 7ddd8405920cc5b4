import * as z from 'zod';
import { restoreState } from './backup.ts';
import { encryptionState } from './encryption.ts';
import { choice, flag, integer, options, text, textMap, texts } from './fields.ts';
import { rotation } from './rotation.ts';
import { runState } from './sleep.ts';

export const controlPlaneState = options(
  'What the operator has decided and made so far. With the spec, it determines what runs.',
  {
    image: text('The HyperShift image that this cluster is pinned to.'),
    imageGeneration: integer('The generation of the spec at which the image was pinned.', 0),
    release: text('The release that is being run.'),
    keys: textMap(
      'A fingerprint of each key that was made, by Secret. A lost one is reported, never made again.',
    ),
    rotation,
    rotated: textMap('The last value in spec.pki.rotate that was answered, for each kind.'),
    nodeRenewal: text('A new value makes every kubelet ask for new certificates and tokens.'),
    suppliedCertificates: flag(
      "Whether the certificates are the user's, so that the operator may lack the keys to issue any.",
    ),
    encryption: encryptionState,
    volumes: texts(
      'The volume claim of each member of etcd. They are never made again if a quorum of them is lost.',
    ),
    etcdFounders: integer(
      'How many members a new etcd starts with. Kept until their volumes are on record.',
      1,
    ),
    run: runState,
    restore: restoreState,
    awaitsZones: flag(
      'Whether a highly available control plane still runs single replicas, for lack of zones.',
    ),
    nodePorts: z.record(z.string(), z.int()).describe('The node port that each service was given.'),
    router: choice('Which router carries the services that are published by Route.', [
      'Own',
      'Shared',
      'OpenShift',
    ]),
    addresses: textMap('The address or host name that each load balancer or OpenShift Route last reported.'),
  },
).meta({ 'x-kubernetes-map-type': 'atomic' });

export type ControlPlaneState = z.output<typeof controlPlaneState>;
