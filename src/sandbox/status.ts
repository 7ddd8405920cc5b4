import { isReady } from '../kube/readiness.ts';
import { nodes, type Node } from '../kube/resources.ts';
import { pathIn } from './layout.ts';
import { machineFolder, readMachineRecords } from './machine-records.ts';
import { runningPid } from './namespaces.ts';
import { addressPlan, apiServerPort } from './network/address-plan.ts';
import { requireRoot } from './prerequisites.ts';
import { registryURL, requireReachable, withClient } from './running.ts';
import { requireState } from './state.ts';
import { managementNodes } from './topology.ts';

/** Describes a running sandbox, as tables of rows. Throws, saying what to do, for any other. */
export async function sandboxStatus(home: string): Promise<string[][][]> {
  const state = requireState(home);
  requireRoot();
  requireReachable(home, state);
  const plan = addressPlan(state.subnet);
  const registered = await withClient(home, (client) => client.list(nodes));
  const nodeNamed = (name: string): Node | undefined =>
    registered.find(({ metadata }) => metadata.name === name);
  const pidOf = (instance: string): string => String(runningPid(state, instance) ?? '-');

  const summary = [
    ['Sandbox:', `running in ${home} (pid ${runningPid(state)})`],
    ['API server:', `https://${plan.router}:${apiServerPort}`],
    ['Registry:', registryURL(state)],
    ['Internet:', state.nameServers ? 'on' : 'off'],
  ];
  const nodeRows = managementNodes(plan, state.nodes).map(({ name, address, zone }) => [
    name,
    isReady(nodeNamed(name)) ? 'Ready' : 'NotReady',
    zone,
    address,
    pidOf(name),
    pathIn(home, 'nodes', name),
  ]);
  const machineRows = readMachineRecords(home).map(({ uid, namespace, name, address }) => [
    `${namespace}/${name}`,
    address,
    pidOf(uid),
    machineFolder(home, uid),
  ]);
  return [
    summary,
    [['NODE', 'STATUS', 'ZONE', 'ADDRESS', 'PID', 'FOLDER'], ...nodeRows],
    ...(machineRows.length > 0 ? [[['MACHINE', 'ADDRESS', 'PID', 'FOLDER'], ...machineRows]] : []),
  ];
}
