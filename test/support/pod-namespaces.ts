// A node with the Builtin network's bridge, and hosts around it, each in a network namespace of its own.
import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { bridge } from '../../src/servers/network-agent/cni.ts';
import type { Toolbox } from '../../src/sandbox/tools/toolbox.ts';

export interface Attempt {
  host: string;
  port: number;
  protocol: 'tcp' | 'udp';
}

// Echoes on its ports, and makes the attempts that it is sent. It reports each answer, and ends with its parent.
const program = `
const net = require('node:net'), dgram = require('node:dgram');
for (const port of JSON.parse(process.argv[1])) {
  net.createServer((socket) => socket.on('error', () => {}).end('hello')).listen(port, '::');
  const echo = dgram.createSocket('udp6').bind(port);
  echo.on('message', (data, from) => echo.send(data, from.port, from.address));
}
const open = [];
process.on('disconnect', () => process.exit()).on('message', ({ id, host, port, protocol }) => {
  if (id === undefined) return open.splice(0).forEach((close) => close());
  const report = (outcome) => process.send({ id, outcome });
  const socket = protocol === 'tcp' ? net.connect(port, host) : dgram.createSocket(host.includes(':') ? 'udp6' : 'udp4');
  socket.once(protocol === 'tcp' ? 'data' : 'message', () => report('answered')).on('error', ({ code }) => report(code));
  if (protocol === 'udp') socket.send('hello', port, host);
  open.push(() => (protocol === 'tcp' ? socket.destroy() : socket.close()));
});
setImmediate(() => process.send('listening'));
`;

export class Host {
  readonly #process: ChildProcess;
  readonly #tools: Toolbox;
  readonly #waiting: ((outcome: string) => void)[] = [];

  static async start(tools: Toolbox, ports: number[]): Promise<Host> {
    const child = spawn('unshare', ['--net', process.execPath, '-e', program, JSON.stringify(ports)], {
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    // Only from now on is the process sure to be in its own namespace.
    await once(child, 'message');
    const host = new Host(child, tools);
    host.set({ 'ipv6/conf/default/accept_dad': 0, 'ipv6/conf/default/disable_ipv6': 0 });
    return host;
  }

  private constructor(child: ChildProcess, tools: Toolbox) {
    this.#process = child.on('message', ({ id, outcome }) => this.#waiting[id](outcome));
    this.#tools = tools;
  }

  get pid(): number {
    return this.#process.pid;
  }

  ip(...commands: string[]): void {
    this.run([this.#tools.path('ip'), '-batch', '-'], `${commands.join('\n')}\n`);
  }

  nft(text: string): string {
    return this.run([this.#tools.path('nft'), '-f', '-'], text);
  }

  /** Settings under /proc/sys/net, which each namespace has its own of. */
  set(settings: Record<string, number>): void {
    const writes = Object.entries(settings).map(([name, value]) => `echo ${value} >/proc/sys/net/${name}`);
    this.run(['sh', '-ec', writes.join('\n')]);
  }

  /** Resolves to `answered` or an error's code. It stays pending if the packets are dropped. */
  attempt(attempt: Attempt): Promise<string> {
    return new Promise((resolve) => this.#process.send({ ...attempt, id: this.#waiting.push(resolve) - 1 }));
  }

  closeAttempts(): void {
    this.#process.send({});
  }

  stop(): void {
    this.#process.kill('SIGKILL');
  }

  run(command: string[], input?: string): string {
    const args = [`--target=${this.pid}`, '--net', '--', ...command];
    return execFileSync('nsenter', args, { input, encoding: 'utf8' });
  }
}

/** Where a host is: the number of a subnet, in which the node has the first address, and its own number there. */
export type Place = [subnet: number, host: number];

export function addressesAt([subnet, host]: Place): [ipv4: string, ipv6: string] {
  return [`10.0.${subnet}.${host}`, `fd00:${subnet}::${host}`];
}

function addressCommands(device: string, place: Place): string[] {
  const [ipv4, ipv6] = addressesAt(place);
  return [
    `address add ${ipv4}/24 dev ${device}`,
    `address add ${ipv6}/64 dev ${device}`,
    `address add fe80::${place[1]}/64 dev ${device}`,
    `link set ${device} up`,
  ];
}

/** Subnet 1 is the node's pod range, on its bridge. Subnet 2 is routed, as other nodes' ranges are. */
export function connect(node: Host, hosts: [Host, Place][]): void {
  node.set({
    'ipv4/ip_forward': 1,
    'ipv6/conf/all/forwarding': 1,
    'bridge/bridge-nf-call-iptables': 1,
    'bridge/bridge-nf-call-ip6tables': 1,
  });
  const bridges = { 1: bridge, 2: 'elsewhere' };
  node.ip(
    'link set lo up',
    ...Object.entries(bridges).flatMap(([subnet, name]) => [
      `link add ${name} address 02:00:00:00:00:0${subnet} type bridge`,
      ...addressCommands(name, [Number(subnet), 1]),
    ]),
    ...hosts.flatMap(([{ pid }, [subnet]], index) => [
      `link add veth${index} type veth peer name eth0 netns ${pid}`,
      `link set veth${index} master ${bridges[subnet]} up`,
      `link set veth${index} type bridge_slave hairpin on`,
    ]),
  );
  for (const [host, place] of hosts) {
    const routes = addressesAt([place[0], 1]).map((gateway) => `route add default via ${gateway}`);
    host.ip('link set lo up', ...addressCommands('eth0', place), ...routes);
  }
}
