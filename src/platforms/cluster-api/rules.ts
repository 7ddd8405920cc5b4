// What Cluster API's pods may do in their control-plane namespace, and what the operator needs to drive them.
import type { PolicyRule } from 'kubernetes-types/rbac/v1.d.ts';
import { hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import { group } from '../../api/names.ts';
import { coreGroup, infrastructureGroup } from './kinds.ts';
import type { Provider } from './provider.ts';
import { providers } from './providers.ts';

const read = ['get', 'list', 'watch'];
const change = ['update', 'patch'];
const manage = [...read, ...change, 'create', 'delete'];

function rule(apiGroup: string, resources: string[], verbs: string[]): PolicyRule {
  return { apiGroups: [apiGroup], resources, verbs };
}

function parts(subresource: string, resources: string[]): string[] {
  return resources.map((plural) => `${plural}/${subresource}`);
}

const ofAnyController = [
  rule('', ['secrets'], read),
  rule('', ['events'], ['create', 'patch']),
  rule('coordination.k8s.io', ['leases'], ['get', 'create', 'update']),
];

/** It must also read CRDs, which no Role can allow: see `definitionReaders`. */
export function managerRules({ kinds }: Provider): PolicyRule[] {
  const made = ['machinesets', 'machines'];
  const given = ['clusters', 'machinedeployments', 'machinehealthchecks'];
  return [
    ...ofAnyController,
    rule(coreGroup, [...given, ...made], manage),
    rule(coreGroup, parts('status', [...given, ...made]), change),
    rule(coreGroup, parts('finalizers', [...given, ...made]), ['update']),
    rule(coreGroup, ['machinedrainrules'], read),
    // The controllers of these cannot be switched off.
    rule(`addons.${coreGroup}`, ['clusterresourcesets', 'clusterresourcesetbindings'], read),
    rule('', ['configmaps'], read),
    rule(infrastructureGroup, [kinds.cluster.plural, kinds.machine.plural, kinds.template.plural], manage),
    // A release chooses the manager's image, so it may not write what the operator acts on.
    rule(group, [hostedControlPlanes.plural], read),
  ];
}

export function providerRules({ kinds, controller }: Provider): PolicyRule[] {
  const { cluster, machine, template } = kinds;
  return [
    ...ofAnyController,
    rule(coreGroup, ['clusters', 'machinedeployments', 'machinesets', 'machines'], read),
    rule(infrastructureGroup, [cluster.plural, ...controller.alsoWatches], read),
    rule(infrastructureGroup, [machine.plural, template.plural], [...read, ...change]),
    rule(infrastructureGroup, parts('status', [machine.plural, template.plural]), change),
  ];
}

/** Of cluster-autoscaler, with `--cloud-provider=clusterapi`. */
export function autoscalerRules({ kinds }: Provider): PolicyRule[] {
  const scalable = ['machinedeployments', 'machinesets'];
  return [
    // It watches machine pools wherever they are served.
    rule(coreGroup, [...scalable, 'machines', 'machinepools'], read),
    rule(coreGroup, parts('scale', scalable), ['get', ...change]),
    // To mark the machine that is to go.
    rule(coreGroup, ['machines'], change),
    rule(infrastructureGroup, [kinds.template.plural], read),
  ];
}

/** All that the pods are granted, since nobody may grant more than they hold, and the status that we report. */
export function operatorRules(): PolicyRule[] {
  const rules = providers.flatMap((provider) => [
    ...managerRules(provider),
    ...providerRules(provider),
    ...autoscalerRules(provider),
    rule(infrastructureGroup, parts('status', [provider.kinds.cluster.plural]), ['patch']),
  ]);
  return [...new Map(rules.map((each) => [JSON.stringify(each), each])).values()];
}
