import { spawn } from 'node:child_process';
import { Resolver } from 'node:dns/promises';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathIn } from '../../src/sandbox/layout.ts';
import { run, systemPath, type Argv } from '../../src/sandbox/linux/run.ts';
import { machineFolder, readMachineRecords } from '../../src/sandbox/machine-records.ts';
import { inNetworkOf, runningPid } from '../../src/sandbox/namespaces.ts';
import { addressPlan, type AddressPlan } from '../../src/sandbox/network/address-plan.ts';
import { requireState, type State } from '../../src/sandbox/state.ts';
import { eventually } from './eventually.ts';

const commandTimeoutMs = 280_000;

/** Somewhere in a sandbox. A machine's namespace is its control plane's, and matters only if names repeat. */
export type Place = 'router' | { node: string } | { machine: string; namespace?: string };

interface Options {
  /** By default, the management cluster's. */
  kubeconfig?: string;
  input?: string;
}

/** Drives a sandbox as a user would. Commands resolve with their output, or reject with what they said. */
export class Sandbox {
  readonly home: string;
  readonly #onHost: (command: Argv) => Argv;

  /** `onHost` wraps the commands of a sandbox whose host is a namespace of the test's making. */
  constructor(home: string, onHost: (command: Argv) => Argv = (command) => command) {
    this.home = home;
    this.#onHost = onHost;
  }

  get kubeconfig(): string {
    return pathIn(this.home, 'kubeconfig');
  }

  get state(): State {
    return requireState(this.home);
  }

  get addresses(): AddressPlan {
    return addressPlan(this.state.subnet);
  }

  /** For a test that starts the CLI itself, in order to interrupt it or to read its standard error. */
  get env(): NodeJS.ProcessEnv {
    return { ...process.env, HYPERSHIFT_HOME: this.home, KUBECONFIG: this.kubeconfig };
  }

  /** A program of the sandbox's toolbox, such as busybox, etcdctl or nft. */
  tool(name: string): string {
    return join(this.state.toolFolder, name);
  }

  onHost(command: Argv, { kubeconfig = this.kubeconfig, input }: Options = {}): Promise<string> {
    const env = { ...this.env, KUBECONFIG: kubeconfig };
    return run(this.#onHost(command), { env, input, timeoutMs: commandTimeoutMs });
  }

  hypershift(args: string[], options?: Options): Promise<string> {
    return this.onHost([process.execPath, resolve('bin/hypershift'), ...args], options);
  }

  /** The image of this build, which its registry serves. */
  async ownImage(): Promise<string> {
    return JSON.parse(await this.hypershift(['version', '--client-only', '--output=json'])).image;
  }

  kubectl(args: string[], options?: Options): Promise<string> {
    // By default kubectl keeps a cache in the user's home. As a variable, since flags after `--` go to the pod.
    const cache = `KUBECACHEDIR=${pathIn(this.home, 'run', 'kubectl-cache')}`;
    return this.onHost(['env', cache, this.tool('kubectl'), ...args], options);
  }

  async apply(objects: object[], options?: Pick<Options, 'kubeconfig'>): Promise<void> {
    const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects });
    await this.kubectl(['apply', '--server-side', '--filename=-'], { ...options, input });
  }

  /** Runs a command with a place's network, processes and files. The toolbox is on its PATH. */
  exec(place: Place, command: Argv): Promise<string> {
    const enter = [
      'nsenter',
      `--target=${this.pid(place)}`,
      '--net',
      '--mount',
      '--pid',
      '--uts',
      '--',
    ] as const;
    const env = { PATH: `${this.state.toolFolder}:${systemPath}` };
    return run([...enter, ...command], { env, timeoutMs: commandTimeoutMs });
  }

  /** Starts a server in a place's network, and returns what stops it. It sees the test's files. */
  serve(place: Place, command: Argv): () => void {
    const [program, ...args] = inNetworkOf(this.pid(place), command);
    const server = spawn(program, args, { stdio: 'ignore' });
    return () => void server.kill('SIGKILL');
  }

  /** Gives nodes and machines, and so their clusters' DNS, a name that lies outside any cluster. */
  addOutsideName(name: string, ...addresses: string[]): void {
    const path = pathIn(this.home, 'hosts');
    const others = readFileSync(path, 'utf8')
      .split('\n')
      .filter((line) => line && !line.endsWith(` ${name}`));
    writeFileSync(path, [...others, ...addresses.map((address) => `${address} ${name}`), ''].join('\n'));
  }

  /** The address that the sandbox's DNS has for a name, once it has one. */
  addressOf(name: string): Promise<string> {
    const resolver = new Resolver({ timeout: 1000 });
    resolver.setServers([this.addresses.router]);
    return eventually(async () => (await resolver.resolve4(name))[0]);
  }

  /** A kubeconfig that works without the sandbox's DNS, and still asks for the name and checks it. */
  async resolved(kubeconfig: string): Promise<string> {
    const [line, indent, name, port] = /^( +)server: https:\/\/([-.\w]*[a-z]):(\d+)$/m.exec(kubeconfig) ?? [];
    if (!line) return kubeconfig;
    return kubeconfig.replace(
      line,
      `${indent}server: https://${await this.addressOf(name)}:${port}\n${indent}tls-server-name: ${name}`,
    );
  }

  /** How many packets from the management cluster to machines the router has dropped. */
  async blockedPackets(): Promise<number> {
    const counter = await this.exec('router', [
      'nft',
      'list',
      'counter',
      'ip',
      'sandbox',
      'management-to-machines',
    ]);
    return Number(/packets (\d+)/.exec(counter)?.[1]);
  }

  /** The daemon's pid, or that of a node's or a machine's init. */
  pid(place: Place): number {
    const instance = place === 'router' ? undefined : 'node' in place ? place.node : this.#machineID(place);
    const pid = runningPid(this.state, instance);
    if (pid === undefined) throw new Error(`${JSON.stringify(place)} is not running`);
    return pid;
  }

  /** Holds the disk, `root/`, and `init.log`. Each unit's log is in `root/var/log`. */
  folder(place: Exclude<Place, 'router'>): string {
    return 'node' in place
      ? pathIn(this.home, 'nodes', place.node)
      : machineFolder(this.home, this.#machineID(place));
  }

  #machineID({ machine, namespace }: { machine: string; namespace?: string }): string {
    const [found, another] = readMachineRecords(this.home).filter(
      (record) => record.name === machine && record.namespace === (namespace ?? record.namespace),
    );
    if (!found || another) throw new Error(`there is not exactly one machine named ${machine}`);
    return found.uid;
  }
}

/** The sandbox that sandbox-setup.ts has started, with HyperShift installed. */
export function mainSandbox(): Sandbox {
  return new Sandbox(resolve(process.env.HYPERSHIFT_TEST_SANDBOX || extraSandboxHome('main')));
}

/** Where the runner will find a sandbox, and remove it if the test does not. */
export function extraSandboxHome(name: string): string {
  const folder = process.env.HYPERSHIFT_TEST_TMP;
  if (!folder) throw new Error('sandbox tests need the isolation of the runner. Use: make e2e ARGS=FILE');
  return join(folder, `sandbox-${name}`);
}
