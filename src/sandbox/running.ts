import { Client } from '../kube/client.ts';
import { loadConnection } from '../kube/kubeconfig.ts';
import { fieldManager } from './daemon/context.ts';
import { pathIn } from './layout.ts';
import { runningPid } from './namespaces.ts';
import { addressPlan, registryPort } from './network/address-plan.ts';
import { hostLinkName, linkExists } from './network/host-link.ts';
import type { State } from './state.ts';

/** Check this before dialling a sandbox: without its link, its addresses follow the host's default route. */
export function requireReachable(home: string, state: State): void {
  if (runningPid(state) === undefined) {
    const log = pathIn(home, 'logs', 'daemon.log');
    throw new Error(`the sandbox has stopped (see ${log}). Bring it back with: hypershift dev up`);
  }
  const link = hostLinkName(state.id);
  if (!linkExists(link)) {
    throw new Error(
      `the sandbox is running, but its link ${link} is not in this network namespace. ` +
        'Run the command where `hypershift dev up` ran.',
    );
  }
}

export function registryURL(state: State): string {
  return `http://${addressPlan(state.subnet).router}:${registryPort}`;
}

export async function withClient<T>(home: string, work: (client: Client) => Promise<T>): Promise<T> {
  // Without the environment, whose proxy could not reach the sandbox.
  const connection = await loadConnection({ kubeconfig: pathIn(home, 'kubeconfig'), env: {} });
  const client = new Client(connection, { fieldManager });
  try {
    return await work(client);
  } finally {
    client.close();
  }
}
