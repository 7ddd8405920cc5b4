import { randomBytes, randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { addonResources, clusterAddons } from '../guest/cluster-addons.ts';
import type { Client } from '../kube/client.ts';
import { messageOf } from '../kube/errors.ts';
import { daemonSets, isKind, type KubeObject, storageClasses } from '../kube/resources.ts';
import { defaultOwnImage } from '../release/own-image.ts';
import { defaultRelease, resolveRelease } from '../release/releases.ts';
import { publishImages } from './images/publish.ts';
import { startDaemon } from './launch.ts';
import { ownedPaths, pathIn } from './layout.ts';
import { withFolderLock } from './linux/folder-lock.ts';
import { pollUntilClear } from './linux/poll.ts';
import { runningPid } from './namespaces.ts';
import { addressPlan, apiServerPort, chooseSubnet, podCIDR, serviceCIDR } from './network/address-plan.ts';
import { hostRoutes } from './network/host-link.ts';
import { closeInternet, hostNameServers, openInternet } from './network/internet.ts';
import { checkHost, checkKernel } from './prerequisites.ts';
import { apiServerObstacle, clusterObstacle, dnsObstacle, registryObstacle } from './readiness.ts';
import { registryURL, requireReachable, withClient } from './running.ts';
import { installCommands } from './shell-env.ts';
import { readState, type State, stateFormat, writeState } from './state.ts';
import { defaultStorageClass } from './storage-class.ts';
import { handOver } from './sudo-caller.ts';
import { ensureTools, type Toolbox } from './tools/toolbox.ts';

const stepTimeoutMs = 300_000;

interface UpOptions {
  home: string;
  cache: string;
  distFolder: string;
  /** Each of these two stays as it was unless it is given. */
  nodes?: number | undefined;
  internet?: boolean | undefined;
  report: (line: string) => void;
  signal: AbortSignal;
}

/** Makes, revives or grows the sandbox in a home, and returns when pods can run in it. */
export async function sandboxUp(options: UpOptions): Promise<void> {
  const { home, cache, distFolder, report, signal } = options;
  await checkHost();
  await withFolderLock(home, signal, async () => {
    const previous = readState(home);
    checkRequest(options, previous);
    const tools = await ensureTools({ cache, set: 'sandbox', signal, report });
    const running = previous !== undefined && runningPid(previous) !== undefined;
    if (running) requireReachable(home, previous);
    else await checkKernel(tools);

    let state = await nextState(options, previous, tools);
    // In this order, the state never says less than what has been done to the host.
    if (previous?.nameServers && !state.nameServers) await closeInternet(tools.path('nft'), state.id);
    writeState(home, state);
    if (state.nameServers) await openInternet(tools.path('nft'), state.id, state.subnet);

    installCommands(home, state.subnet, tools, distFolder);
    if (!running) {
      report(`${previous ? 'Restarting' : 'Creating'} the sandbox in ${home}`);
      state = await startDaemon(home, state, distFolder, signal);
    }
    await withClient(home, (client) => furnish(client, state, tools, options));
    await handOver(home, tools.path('kubectl')).then(
      (kubeconfig) => kubeconfig && report(`Your own user has the kubeconfig in ${kubeconfig}`),
      (error: unknown) => report(`warning: ${messageOf(error)}`),
    );
  });
}

function checkRequest({ home, nodes }: UpOptions, previous: State | undefined): void {
  const taken = previous
    ? undefined
    : ownedPaths(home).find((path) => !path.endsWith('.new') && existsSync(path));
  if (taken) {
    throw new Error(`${taken} exists and is not a sandbox's. Set HYPERSHIFT_HOME to a new or empty folder.`);
  }
  if (previous && nodes !== undefined && nodes < previous.nodes) {
    throw new Error(
      `--nodes ${nodes}: the sandbox has ${previous.nodes} nodes, which may hold volumes. ` +
        'To have fewer, first delete it with: hypershift dev down',
    );
  }
}

async function nextState(options: UpOptions, previous: State | undefined, tools: Toolbox): Promise<State> {
  const internet = options.internet ?? previous?.nameServers !== undefined;
  return {
    format: stateFormat,
    id: previous?.id ?? randomBytes(4).toString('hex'),
    subnet: previous?.subnet ?? chooseSubnet(await hostRoutes(tools.path('ip')), randomInt(2 ** 16)),
    nodes: options.nodes ?? previous?.nodes ?? 1,
    nameServers: internet ? hostNameServers() : undefined,
    cgroup: previous?.cgroup ?? [],
    cache: options.cache,
    toolFolder: tools.binFolder,
  };
}

/** Gives a started sandbox this build's images and add-ons, and waits for them to work. */
async function furnish(client: Client, state: State, tools: Toolbox, options: UpOptions): Promise<void> {
  const { home, cache, distFolder, report, signal } = options;
  const waitFor = (obstacle: () => Promise<string | undefined>): Promise<void> =>
    pollUntilClear(
      async () => {
        requireReachable(home, state);
        const blocking = await obstacle().catch(messageOf);
        return (
          blocking && `${blocking}. The logs are in ${pathIn(home, 'logs')} and ${pathIn(home, 'nodes')}.`
        );
      },
      { timeoutMs: stepTimeoutMs, intervalMs: 300, signal },
    );

  // Images first: a pod that fails to pull waits ten seconds before it tries again.
  const registry = registryURL(state);
  await waitFor(() => registryObstacle(registry));
  await publishImages({ tools, cache, distFolder, registry, signal, report });

  await waitFor(() => apiServerObstacle(client, signal));
  const addons = managementAddons(state);
  for (const object of addons) {
    const kind = addonResources.find((candidate) => isKind(candidate, object));
    if (kind) await client.apply(kind, object, { signal });
  }
  await client.apply(storageClasses, defaultStorageClass, { signal });

  report(`Waiting for ${state.nodes === 1 ? 'the node' : `${state.nodes} nodes`} and cluster DNS`);
  const daemons = addons.filter((object) => isKind(daemonSets, object)).map(({ metadata }) => metadata.name);
  await waitFor(async () => (await clusterObstacle(client, state, daemons)) ?? dnsObstacle(state, tools));
}

function managementAddons(state: State): KubeObject[] {
  return clusterAddons({
    release: resolveRelease(defaultRelease),
    ownImage: defaultOwnImage,
    apiServer: { host: addressPlan(state.subnet).router, port: apiServerPort },
    podCIDRs: [podCIDR],
    serviceCIDR,
    builtinNetwork: true,
    sharedKernel: true,
  });
}
