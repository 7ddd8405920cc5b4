// Each check names what is not ready yet, or nothing.
import { apiServiceAddress, dnsAddress } from '../api/addresses.ts';
import { systemNamespace } from '../guest/node-daemon.ts';
import type { Client } from '../kube/client.ts';
import { messageOf } from '../kube/errors.ts';
import { isReady } from '../kube/readiness.ts';
import { daemonSets, nodes, type DaemonSet } from '../kube/resources.ts';
import { run } from './linux/run.ts';
import { inNetworkOf, runningPid } from './namespaces.ts';
import { addressPlan, serviceCIDR } from './network/address-plan.ts';
import type { State } from './state.ts';
import type { Toolbox } from './tools/toolbox.ts';
import { managementNodes } from './topology.ts';

type Obstacle = Promise<string | undefined>;

export function apiServerObstacle(client: Client, signal: AbortSignal): Obstacle {
  return client.request({ path: '/readyz', signal }).then(
    () => undefined,
    (error: unknown) => `the API server is not ready: ${messageOf(error).split('\n')[0]}`,
  );
}

export function registryObstacle(registry: string): Obstacle {
  return fetch(`${registry}/v2/`, { method: 'HEAD', signal: AbortSignal.timeout(5000) }).then(
    () => undefined,
    () => `the registry at ${registry} does not answer`,
  );
}

export async function clusterObstacle(client: Client, state: State, addons: string[]): Obstacle {
  const registered = await client.list(nodes);
  const waiting = managementNodes(addressPlan(state.subnet), state.nodes).find(
    ({ name }) => !isReady(registered.find(({ metadata }) => metadata.name === name)),
  );
  if (waiting) return `${waiting.name} is not Ready`;
  const daemons = await client.list(daemonSets, { namespace: systemNamespace });
  const rolling = daemons.find(
    (each) => addons.includes(each.metadata.name) && !runsOnAll(each, state.nodes),
  );
  return rolling && `DaemonSet ${systemNamespace}/${rolling.metadata.name} is not ready on every node`;
}

function runsOnAll({ metadata, status }: DaemonSet, nodeCount: number): boolean {
  if (!status || status.observedGeneration !== metadata.generation) return false;
  return Math.min(status.updatedNumberScheduled ?? 0, status.numberReady) >= nodeCount;
}

/** After a crash the API still says that all is ready. An answer through the DNS Service proves that it is. */
export async function dnsObstacle(state: State, tools: Toolbox): Obstacle {
  const query = ['nslookup', '-type=a', 'kubernetes.default.svc.cluster.local', dnsAddress(serviceCIDR)];
  for (const { name } of managementNodes(addressPlan(state.subnet), state.nodes)) {
    const pid = runningPid(state, name);
    if (pid === undefined) return `${name} has not booted`;
    const answer = await run(inNetworkOf(pid, [tools.path('busybox'), ...query]), { timeoutMs: 1000 }).catch(
      () => '',
    );
    if (!answer.split(/\s+/).includes(apiServiceAddress(serviceCIDR)))
      return `cluster DNS does not answer on ${name}`;
  }
  return undefined;
}
