// The sandbox's one long-lived process. It is the router, and the ancestor of everything else in a PID namespace
// of its own: when it dies, however that happens, nothing is left running.
import { copyFileSync, mkdirSync, rmSync, watchFile } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { fileURLToPath } from 'node:url';
import { Client } from '../../kube/client.ts';
import { Controller } from '../../kube/controller.ts';
import { parseInlineKubeconfig } from '../../kube/kubeconfig.ts';
import type { Logger } from '../../kube/log.ts';
import { runProgram } from '../../kube/program.ts';
import { abortController } from '../../kube/waiting.ts';
import { pathIn } from '../layout.ts';
import { replaceFile } from '../linux/files.ts';
import { reportStart } from '../linux/isolate.ts';
import { addressPlan } from '../network/address-plan.ts';
import { Router } from '../network/router.ts';
import { readState, requireState } from '../state.ts';
import { ensureTools } from '../tools/toolbox.ts';
import { managementNodes } from '../topology.ts';
import { fieldManager, type Daemon } from './context.ts';
import { startControlPlane } from './control-plane.ts';
import { ensureKeys, issueKubeconfig, type Keys } from './credentials.ts';
import { provideDNSRecords } from './dns-records.ts';
import { provideLoadBalancers } from './load-balancers.ts';
import { provideMachines } from './machine-provider.ts';
import { runManagementNode } from './management-node.ts';
import { runRegistry } from './registry.ts';
import { runResolver } from './resolver.ts';
import { provideVolumes } from './volumes.ts';

async function setUp(home: string, keys: Keys, log: Logger, signal: AbortSignal): Promise<Daemon> {
  const { cache, cgroup, subnet } = requireState(home);
  const tools = await ensureTools({ cache, set: 'sandbox', signal });
  const router = new Router(addressPlan(subnet), { ip: tools.path('ip'), nft: tools.path('nft') });
  await router.start();

  rmSync(pathIn(home, 'run'), { recursive: true, force: true });
  for (const entry of ['run', 'nodes', 'machines', 'kubeconfigs'] as const) {
    mkdirSync(pathIn(home, entry), { recursive: true, mode: 0o700 });
  }
  // A copy, so that machines made after a rebuild still get the init that this daemon was built with.
  const initProgram = pathIn(home, 'run', 'sandbox-init.mjs');
  copyFileSync(fileURLToPath(new URL('sandbox-init.mjs', import.meta.url)), initProgram);

  const admin = { commonName: 'sandbox-admin', groups: ['system:masters'] };
  const kubeconfig = await issueKubeconfig(keys.root, router.plan, admin);
  replaceFile(pathIn(home, 'kubeconfig'), kubeconfig);
  const client = new Client(parseInlineKubeconfig(kubeconfig), { fieldManager });
  return { home, cache, cgroup, tools, router, initProgram, client, log, signal };
}

/** Follows what `dev up` may change in a running sandbox: the number of nodes and the way out. */
function followState(daemon: Daemon, keys: Keys): Promise<void> {
  const { home, router, log, signal } = daemon;
  const started = new Set<string>();
  let resolver:
    { nameServers: string[] | undefined; stop: AbortController; stopped: Promise<void> } | undefined;

  async function reconcile(): Promise<undefined> {
    const state = readState(home);
    if (!state) {
      // The home was deleted by hand, so no `dev down` could find us any more.
      process.exit(1);
    }
    const { nodes, nameServers } = state;
    if (!resolver || !isDeepStrictEqual(resolver.nameServers, nameServers)) {
      await router.setInternet(nameServers !== undefined);
      resolver?.stop.abort();
      await resolver?.stopped;
      const stop = abortController();
      resolver = { nameServers, stop, stopped: runResolver({ ...daemon, signal: stop.signal }, nameServers) };
    }
    for (const node of managementNodes(router.plan, nodes).filter(({ name }) => !started.has(name))) {
      started.add(node.name);
      void runManagementNode(daemon, node, keys.root);
    }
  }

  const controller = new Controller({ name: 'state', log, reconcile });
  // Polled, because every kubelet on this kernel draws on the same few inotify instances.
  watchFile(pathIn(home, 'state'), { interval: 250 }, () => controller.enqueue('state'));
  controller.enqueue('state');
  return controller.run(signal);
}

runProgram('sandbox', async ({ log, signal }) => {
  process.umask(0o022);
  const home = process.argv[2] ?? '';
  const keys = await ensureKeys(home);
  const daemon = await setUp(home, keys, log, signal);
  void runRegistry(daemon);
  reportStart();
  await startControlPlane(daemon, keys);
  await Promise.all([
    followState(daemon, keys),
    provideVolumes(daemon),
    provideLoadBalancers(daemon),
    provideDNSRecords(daemon),
    provideMachines(daemon),
  ]);
});
