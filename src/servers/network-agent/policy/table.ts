// The table that enforces network policies in one IP family, as text for `nft -f`.
// Its names are numbered, and its addresses and ports have been parsed, so no object's text is in it.
import { familyOf, nthAddress, type Family } from '../../../api/addresses.ts';
import { bridge } from '../cni.ts';
import { deleteTable, keywords, tableOf } from '../firewall.ts';
import { gatewayOf } from '../overlay.ts';
import { remember } from './maps.ts';
import { planIsolation, type Allowance, type Cluster, type Direction, type Isolation } from './plan.ts';
import { formatRange } from './ranges.ts';
import { addressType, bodyOf, Sets } from './sets.ts';

const table = 'hypershift-policy';

export interface ThisNode {
  name: string;
  podCIDRs: string[];
}

interface Context {
  family: Family;
  podCIDR: string | undefined;
  sets: Sets;
}

const sides = {
  egress: { own: 'saddr', other: 'daddr', link: 'iifname' },
  ingress: { own: 'daddr', other: 'saddr', link: 'oifname' },
};

const protocolNumbers = { TCP: 6, UDP: 17, SCTP: 132 };

export function deletePolicyTable(family: Family): string {
  return deleteTable(family, table);
}

/** A family in which pods have no range needs a table too, since they have link-local addresses all the same. */
export function replacePolicyTable(family: Family, cluster: Cluster, node: ThisNode): string {
  const { egress, ingress } = planIsolation(cluster, node.name, family);
  const podCIDR = node.podCIDRs.find((cidr) => familyOf(cidr) === family);
  const context = { family, podCIDR, sets: new Sets(family) };
  const chains = [
    ...directionChains('egress', egress, context),
    ...directionChains('ingress', ingress, context),
    // `accept` ends only its own base chain, so a packet between two local pods has to pass both of these.
    baseChain('forward', 'egress', family),
    baseChain('forward', 'ingress', family),
    // There is no output chain: a node may always reach its pods, as probes do.
    baseChain('input', 'egress', family),
  ];
  const body = [...context.sets.declarations(), ...chains].join('');
  return `${deletePolicyTable(family)}${tableOf(family, table)} {\n${body}}\n`;
}

function baseChain(hook: 'forward' | 'input', direction: Direction, family: Family): string {
  return chain(`${hook}-${direction}`, [
    `type filter hook ${hook} priority filter`,
    'ct state established,related accept',
    // Unlike ARP, this is IP traffic, and br_netfilter shows it to these hooks.
    ...(family === 'IPv6'
      ? ['icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert } ip6 hoplimit 255 accept']
      : []),
    `goto check-${direction}`,
  ]);
}

function directionChains(direction: Direction, isolation: Isolation, context: Context): string[] {
  const { family, podCIDR } = context;
  const ip = keywords[family];
  const { own, other, link } = sides[direction];
  const chains: string[] = [];
  const addChain = (kind: 'pod' | 'policy', rules: string[]): string => {
    const name = `${direction}-${kind}-${chains.length}`;
    chains.push(chain(name, rules));
    return name;
  };
  const policyChains = new Map<Allowance[], string>();
  const jumpTo = (policy: Allowance[]): string => {
    const rules = (): string[] => policy.map((each) => ruleOf(each, direction, context));
    return `jump ${remember(policyChains, policy, () => addChain('policy', rules()))}`;
  };

  const verdicts = new Map<string, string>();
  for (const [address, policies] of isolation) {
    const toItself = `${ip} ${other} ${address} ct status dnat accept`;
    const jumps = policies.filter((policy) => policy.length > 0).map(jumpTo);
    const verdict = policies.length > 0 ? `goto ${addChain('pod', [toItself, ...jumps, 'drop'])}` : 'accept';
    verdicts.set(address, verdict);
  }
  // The VXLAN device's address and the bridge's.
  for (const address of podCIDR ? [gatewayOf(podCIDR), nthAddress(podCIDR, 1)] : [])
    verdicts.set(address, 'accept');

  const elements = [...verdicts].map(([address, verdict]) => `${address} : ${verdict}`);
  return [
    ...chains,
    `  map ${direction}-pods { ${bodyOf(`type ${addressType(family)} : verdict`, elements)} }\n`,
    chain(`check-${direction}`, [
      `${ip} ${own} vmap @${direction}-pods`,
      ...(podCIDR
        ? [`${ip} ${own} ${podCIDR} drop comment "a new pod waits until its policies are known"`]
        : []),
      `${link} "${bridge}" drop comment "link-local, multicast and made-up addresses would get around policies"`,
    ]),
  ];
}

function ruleOf(allowance: Allowance, direction: Direction, { family, sets }: Context): string {
  const { pods, block, protocol, ports, named } = allowance;
  const ip = keywords[family];
  const otherEnd = `${ip} ${sides[direction].other}`;
  return [
    pods && `${otherEnd} ${sets.pods(pods)}`,
    block && `${otherEnd} ${sets.block(block)}`,
    // By number, so that nft needs no /etc/protocols to look the name up in.
    protocol && `meta l4proto ${protocolNumbers[protocol]}`,
    ports && `th dport ${sets.ports(ports.map((range) => formatRange(range)))}`,
    protocol && named && `${ip} daddr . th dport ${sets.namedPort(named.on, named.name, protocol)}`,
    'accept',
  ]
    .filter(Boolean)
    .join(' ');
}

function chain(name: string, rules: string[]): string {
  return `  chain ${name} {\n${rules.map((rule) => `    ${rule}\n`).join('')}  }\n`;
}
