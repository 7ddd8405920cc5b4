// The daemon's own network namespace is the router between the host, the nodes' bridge and the machines' bridge.
import { writeFileSync } from 'node:fs';
import { unlessAbsent } from '../linux/files.ts';
import { podCIDR, serviceCIDR, type AddressPlan } from './address-plan.ts';
import { ipBatch, removeLink, uplink } from './host-link.ts';
import { replaceTable } from './nft-table.ts';

export type Bridge = 'nodes' | 'machines';

export class Router {
  readonly plan: AddressPlan;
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
    // The firewall knows only IPv4, so neither side may reach the router by a link-local IPv6 address.
    unlessAbsent(() => writeFileSync('/proc/sys/net/ipv6/conf/all/disable_ipv6', '1'));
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
