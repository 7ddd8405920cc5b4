// The daemon's own network namespace is the router between the host, the nodes' bridge and the machines' bridge.
import { writeFileSync } from 'node:fs';
import { readIfPresent, unlessAbsent } from '../linux/files.ts';
import { ipv6Twin, podCIDR, serviceCIDR, type AddressPlan } from './address-plan.ts';
import { ipBatch, removeLink, uplink } from './host-link.ts';
import { replaceTable } from './nft-table.ts';

export type Bridge = 'nodes' | 'machines';

const ipv6Settings = '/proc/sys/net/ipv6/conf';

export class Router {
  readonly plan: AddressPlan;
  /** Whether the kernel gives a new namespace IPv6. Read before `start` switches it off in this one. */
  readonly #hasIPv6 = readIfPresent(`${ipv6Settings}/default/disable_ipv6`)?.trim() === '0';
  readonly #ip: string;
  readonly #nft: string;

  constructor(plan: AddressPlan, programs: { ip: string; nft: string }) {
    this.plan = plan;
    this.#ip = programs.ip;
    this.#nft = programs.nft;
  }

  async start(): Promise<void> {
    const { plan } = this;
    await replaceTable(this.#nft, 'sandbox', firewall(plan));
    writeFileSync('/proc/sys/net/ipv4/ip_forward', '1');
    // Traffic within a bridge is not routed, and so is none of the firewall's business.
    unlessAbsent(() => writeFileSync('/proc/sys/net/bridge/bridge-nf-call-iptables', '0'));
    // The firewall knows only IPv4, so IPv6 is on for the machines' bridge alone, and has nowhere to go from there.
    unlessAbsent(() => writeFileSync(`${ipv6Settings}/all/disable_ipv6`, '1'));
    await ipBatch(this.#ip, [
      'link set lo up',
      `address add ${plan.router}/30 dev ${uplink}`,
      `link set ${uplink} up`,
      ...(['nodes', 'machines'] as const).flatMap((bridge) => [
        `link add ${bridge} address ${hardwareAddress(plan[bridge].gateway)} type bridge`,
        `address add ${plan[bridge].gateway}/24 dev ${bridge}`,
        `link set ${bridge} up`,
      ]),
      `route add unreachable ${plan.subnet}`,
      // The API server calls the management cluster's webhooks at their Service addresses.
      `route add ${serviceCIDR} via ${plan.nodes.addresses[0]}`,
    ]);
    if (!this.#hasIPv6) return;
    writeFileSync(`${ipv6Settings}/machines/disable_ipv6`, '0');
    // Only a router answers that there is no route. A host would drop the packet in silence.
    writeFileSync(`${ipv6Settings}/all/forwarding`, '1');
    await ipBatch(this.#ip, [`address add ${ipv6Twin(plan.machines.gateway)}/64 dev machines nodad`]);
  }

  /** Every address of a machine, given its IPv4 one. */
  machineAddresses(address: string): string[] {
    return this.#hasIPv6 ? [address, ipv6Twin(address)] : [address];
  }

  /** Where the sandbox's name server listens. A pod with only IPv6 needs the second. */
  get nameServers(): string[] {
    return [this.plan.router, ...this.machineAddresses(this.plan.machines.gateway).slice(1)];
  }

  /** Without a default route, a connection to the outside fails at once. */
  async setInternet(open: boolean): Promise<void> {
    const closed = `chain forward {
      type filter hook forward priority filter
      oifname "${uplink}" ct state != { established, related } reject
    }`;
    await replaceTable(this.#nft, 'offline', open ? undefined : closed);
    await ipBatch(this.#ip, [
      `route replace ${open ? `default via ${this.plan.host}` : 'unreachable default'}`,
    ]);
  }

  /** Gives the network namespace of `pid` an `eth0` on a bridge. */
  async attach(bridge: Bridge, address: string, pid: number): Promise<void> {
    const port = `${bridge}-${address.split('.').at(-1)}`;
    await removeLink(this.#ip, port);
    await ipBatch(this.#ip, [
      `link add ${port} type veth peer name eth0 address ${hardwareAddress(address)} netns ${pid}`,
      `link set ${port} master ${bridge} up`,
    ]);
    const inside = [
      'link set lo up',
      `address add ${address}/24 dev eth0`,
      'link set eth0 up',
      `route add default via ${this.plan[bridge].gateway}`,
    ];
    if (bridge === 'machines' && this.#hasIPv6) {
      inside.push(
        `address add ${ipv6Twin(address)}/64 dev eth0 nodad`,
        `route add ::/0 via ${ipv6Twin(this.plan.machines.gateway)}`,
      );
    }
    await ipBatch(this.#ip, inside, pid);
  }

  /** Sends a load balancer's traffic to a node, or nowhere. */
  async routeLoadBalancer(address: string, node: string | undefined): Promise<void> {
    await ipBatch(this.#ip, [`route replace ${node ? `${address} via ${node}` : `unreachable ${address}`}`]);
  }
}

// Follows from the IP address, so that neighbours' ARP entries stay true across a restart.
function hardwareAddress(address: string): string {
  return ['02', '68', ...address.split('.').map((octet) => Number(octet).toString(16).padStart(2, '0'))].join(
    ':',
  );
}

function firewall(plan: AddressPlan): string {
  return `counter management-to-machines { }
    chain forward {
      type filter hook forward priority filter
      ct state { established, related } accept
      iifname "nodes" oifname "machines" counter name management-to-machines drop
      ip daddr { ${podCIDR}, ${serviceCIDR} } reject
      ip daddr 169.254.0.0/16 reject comment "the host's cloud credentials, even with --internet"
      iifname "nodes" ip daddr ${plan.loadBalancers.cidr} reject comment "a port that the Service does not have"
    }`;
}
