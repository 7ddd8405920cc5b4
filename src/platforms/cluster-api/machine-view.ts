// A Machine of Cluster API, as a pool sees its own.
import type { Machine, MachineStage, PoolMachine } from '../../api/machine.ts';
import { conditionOf, type CapiMachine } from './kinds.ts';
import { templateAnnotation } from './pool-objects.ts';

type Addresses = NonNullable<Machine['status']>['addresses'];

const maxMessageLength = 500;

/** Cluster API's messages are nested lists, a line to an item. */
export function oneLine(message: string | undefined = ''): string {
  const items = message.split('\n').map((line) => line.replace(/^[\s*]+/, '').trim());
  return items.filter(Boolean).join('; ').replaceAll(':;', ':').slice(0, maxMessageLength);
}

/** Not from `nodeRef`, which follows the provider ID that a node gives itself. */
function withHostname(addresses: Addresses = []): Addresses {
  const name = addresses.find(({ type }) => type === 'InternalDNS')?.address;
  const lacksOne = name && !addresses.some(({ type }) => type === 'Hostname');
  return lacksOne ? [...addresses, { type: 'Hostname', address: name }] : addresses;
}

function stageOf({ status }: CapiMachine): MachineStage {
  if (status?.nodeRef) return 'Ready';
  return status?.initialization?.infrastructureProvisioned ? 'Launched' : 'Pending';
}

/** `template` is the one that its MachineDeployment now has. */
export function poolMachineOf(machine: CapiMachine, template: string | undefined): PoolMachine {
  const { metadata, spec, status } = machine;
  const userData = spec.bootstrap.dataSecretName ?? '';
  const ready = conditionOf(machine, 'Ready');
  const failure = status?.deprecated?.v1beta1?.failureMessage;
  return {
    metadata,
    spec: {
      revision: userData.split('-').at(-1) ?? '',
      version: spec.version?.replace(/^v/, '') ?? '',
      userDataSecret: { name: userData },
    },
    hasOldTemplate: template !== undefined && metadata.annotations?.[templateAnnotation] !== template,
    deletionStep: oneLine(conditionOf(machine, 'Deleting')?.message),
    status: {
      addresses: withHostname(status?.addresses),
      nodeName: status?.nodeRef?.name,
      stage: stageOf(machine),
      conditions: [
        {
          type: 'Ready',
          status: ready?.status === 'True' && !failure ? 'True' : 'False',
          reason: ready?.reason ?? 'Pending',
          message: oneLine(failure ?? ready?.message) || 'just created',
          lastTransitionTime: ready?.lastTransitionTime ?? metadata.creationTimestamp ?? '',
        },
      ],
    },
  };
}
