import * as z from 'zod';
import { type KubeObject, resource } from '../kube/resources.ts';
import { conditions } from './conditions.ts';
import { choice, list, object, options, reference, text, withRules } from './fields.ts';
import { poolPlatform } from './spec/platform.ts';
import { architectures } from './values.ts';
import { apiVersion } from './version.ts';

export const machineSpec = withRules(
  object('The machine that a provider is to make.', {
    clusterName: text('The HostedCluster that it joins.').min(1),
    nodePoolName: text('The NodePool that it belongs to.').min(1),
    revision: text("The revision of the pool's configuration that it boots with.").min(1),
    version: text('The version of its kubelet, such as 1.34.3.').min(1),
    arch: choice('Its processor architecture.', architectures),
    userDataSecret: reference('A Secret whose key value is the Ignition config to boot with.'),
    platform: poolPlatform,
  }),
  { rule: 'self == oldSelf', message: 'is immutable: delete the Machine, and its pool makes another' },
);

/** In the order in which a machine reaches them. */
export const machineStages = [
  'Pending',
  'Launched',
  'IgnitionFetched',
  'CertificateRequested',
  'Ready',
] as const;

export type MachineStage = (typeof machineStages)[number];

export const machineStatus = options('The state of the machine, from its provider and the operator.', {
  providerID: text("The provider's ID for it."),
  addresses: list(
    'Its names and addresses. Its node is the one with its Hostname, and gets certificates only for these.',
    z.object({
      type: choice('The kind of address.', [
        'Hostname',
        'InternalIP',
        'ExternalIP',
        'InternalDNS',
        'ExternalDNS',
      ]),
      address: text('The name or address.'),
    }),
  ),
  nodeName: text('Its Node in the hosted cluster, once that has joined.'),
  stage: choice('The last stage of its first boot that it reached.', machineStages),
  version: text('The version that its kubelet reports, which an update in place changes.'),
  conditions,
});

export interface Machine extends KubeObject {
  spec: z.output<typeof machineSpec>;
  status?: z.output<typeof machineStatus>;
}

/** What a pool knows of a machine, whether that is one of these or one of Cluster API's. */
export interface PoolMachine extends Pick<Machine, 'metadata' | 'status'> {
  spec: Pick<Machine['spec'], 'revision' | 'version' | 'userDataSecret'> & Partial<Machine['spec']>;
  /** It was made from another machine template than new ones are. */
  hasOldTemplate?: boolean;
  /** What its deletion waits for. */
  deletionStep?: string;
}

export const machines = resource<Machine>(apiVersion, 'Machine', 'machines');
