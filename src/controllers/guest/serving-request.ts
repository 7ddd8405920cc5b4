// Whether a kubelet may have the serving certificate that it asks for. The API server trusts whoever
// holds one to be that node, so a wrong approval lets one node read another's exec sessions.
import ipaddr from 'ipaddr.js';
import { cidrContains } from '../../api/addresses.ts';
import type { PoolMachine } from '../../api/machine.ts';
import type { CertificateSigningRequest, Node } from '../../kube/resources.ts';
import type { SigningRequest } from '../../pki/signing-request.ts';
import { hostnameOf, isNodeOf } from '../machine/node-match.ts';

export interface Inventory {
  machines: PoolMachine[];
  nodes: Node[];
  machineNetwork: string[];
  /** The cluster was adopted, so its earlier nodes may have an approver of their own. */
  adopted?: boolean;
}

export type Judgement = { decision: 'approve' | 'deny'; reason: string } | { decision: 'wait' };

const nodeUser = 'system:node:';
const allowedUsages = new Set(['digital signature', 'key encipherment', 'server auth']);

const deny = (reason: string): Judgement => ({ decision: 'deny', reason });

export function judgeServingRequest(
  spec: CertificateSigningRequest['spec'],
  request: SigningRequest | undefined,
  inventory: Inventory,
): Judgement {
  const { username = '', groups = [], usages = [] } = spec;
  if (!username.startsWith(nodeUser) || !groups.includes('system:nodes'))
    return deny('only a node may ask for a kubelet serving certificate');
  if (!request) return deny('the request cannot be read');
  if (request.commonNames.join('\n') !== username || request.groups.join('\n') !== 'system:nodes')
    return deny("the subject is not the requester's own");
  if (!usages.every((usage) => allowedUsages.has(usage))) return deny('the usages go beyond serving');
  if (request.names.length === 0 || request.names.some(({ type }) => type !== 'dns' && type !== 'ip')) {
    return deny('the request must hold DNS names or IP addresses, and nothing else');
  }

  const nodeName = username.slice(nodeUser.length);
  const named = inventory.machines.filter((each) => hostnameOf(each) === nodeName);
  if (named.length === 0) return judgeWithoutMachine(nodeName, request, inventory);
  const node = inventory.nodes.find(({ metadata }) => metadata.name === nodeName);
  // Only the node's provider ID tells a Machine from an earlier one that had its name.
  if (!node && named.length > 1) return { decision: 'wait' };
  const machine = named.find((each) => !node || isNodeOf(each, node));
  if (!machine) return deny("the node's provider ID is not that of the Machine with its name");
  const foreign = request.names.find(({ value }) => !holds(machine, value));
  return foreign
    ? deny(`${foreign.value} is not an address of Machine ${machine.metadata.name}`)
    : { decision: 'approve', reason: `the names are those of Machine ${machine.metadata.name}` };
}

function judgeWithoutMachine(
  nodeName: string,
  { names }: SigningRequest,
  { machines, nodes, machineNetwork, adopted }: Inventory,
): Judgement {
  const others = [...machines, ...nodes.filter(({ metadata }) => metadata.name !== nodeName)];
  const objection = names
    .map(({ type, value }) => {
      if (type === 'dns' && value !== nodeName) return `${value} is not the node's name`;
      if (type === 'ip' && !machineNetwork.some((cidr) => cidrContains(cidr, value))) {
        return `the node has no Machine, and ${value} is not in spec.networking.machineNetwork`;
      }
      return others.some((other) => holds(other, value)) ? `${value} belongs to another node` : undefined;
    })
    .find(Boolean);
  // A provider may report a Machine's addresses after it has booted.
  if (objection)
    return adopted || machines.some((each) => !hostnameOf(each)) ? { decision: 'wait' } : deny(objection);

  // The node must hold its addresses first, so that a later request for the same ones meets a conflict.
  const node = nodes.find(({ metadata }) => metadata.name === nodeName);
  if (!node || !names.every(({ type, value }) => type === 'dns' || holds(node, value)))
    return { decision: 'wait' };
  return {
    decision: 'approve',
    reason: 'the addresses are in the machine network, and no other node holds them',
  };
}

function holds({ status }: PoolMachine | Node, name: string): boolean {
  return status?.addresses?.some(({ address }) => canonical(address) === canonical(name)) ?? false;
}

function canonical(name: string): string {
  return ipaddr.IPv6.isValid(name) ? ipaddr.process(name).toString() : name.toLowerCase();
}
