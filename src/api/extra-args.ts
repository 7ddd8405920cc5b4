// Flags that a spec adds to a component's command.
import { componentTraits } from './components.ts';

const syntax = /^--([a-z0-9][-_a-z0-9]*)(=[^\0]*)?$/;

/** Kubernetes' programs read "_" in a name as "-". */
export function flagName(arg: string): string | undefined {
  return syntax.exec(arg)?.[1]?.replaceAll('_', '-');
}

/** By how a name ends, so that a flag of a later release is covered too. */
const namesPlace =
  /(^|-)((ca|cert|key)?file|dir|path|(?<!runtime-)config|kubeconfig|ur[il]s?|servers?|service-endpoints|address|ip|port|master|key|certificate(-authority)?)$/;

const refusals: [RegExp, string][] = [
  [
    /^etcd-(prefix|servers-overrides)$|^storage-(backend|media-type)$/,
    'spec.etcd decides where data is kept',
  ],
  [
    /^(service-cluster-ip-range|cluster-cidr|allocate-node-cidrs|node-cidr-mask-size.*)$/,
    'set it in spec.networking',
  ],
  [
    /^service-account-(issuer|signing-endpoint)$/,
    'set it in spec.issuerURL or spec.serviceAccountSigningKey',
  ],
  [
    /^(authorization-mode|anonymous-auth|enable-bootstrap-token-auth|requestheader-.*|authentication-.*)$/,
    'nodes, probes and the operator depend on how requests are authenticated and authorized',
  ],
  [
    /^(leader-elect|leader-elect-resource-.*|endpoint-reconciler-type|enable-aggregator-routing)$/,
    'replicas and the tunnel depend on its value',
  ],
  [/^(help|version|write-config-to)$/, 'the program would exit'],
  [namesPlace, 'the operator chooses the files and addresses of a component'],
];

type Rule = [pattern: RegExp, rule: string];
const count: Rule = [/^(0|[1-9]\d{0,8})$/, 'a whole number'];
const duration: Rule = [/^(\d{1,6}(\.\d+)?(ms|s|m|h))+$/, 'a duration such as 30s'];

// A list of what is allowed, because a member is stopped before its successor can refuse a flag. etcd 3.5 and 3.6 have all of these.
const etcdFlags = new Map(
  Object.entries<Rule>({
    'auto-compaction-mode': [/^(periodic|revision)$/, 'periodic or revision'],
    'auto-compaction-retention': [
      new RegExp(`${count[0].source}|${duration[0].source}`),
      `${count[1]} or ${duration[1]}`,
    ],
    'backend-batch-interval': duration,
    'backend-batch-limit': count,
    'election-timeout': count,
    'grpc-keepalive-interval': duration,
    'grpc-keepalive-min-time': duration,
    'grpc-keepalive-timeout': duration,
    'heartbeat-interval': count,
    'log-level': [/^(debug|info|warn|error|panic|fatal)$/, 'debug, info, warn, error, panic or fatal'],
    'max-concurrent-streams': count,
    'max-request-bytes': count,
    'max-txn-ops': count,
    'max-wals': count,
    metrics: [/^(basic|extensive)$/, 'basic or extensive'],
    'quota-backend-bytes': [/^[1-9]\d{0,14}$/, 'a number of bytes, with no unit'],
    'snapshot-count': count,
  }),
);

function etcdFlagProblem(arg: string): string | undefined {
  const [, name = '', value = ''] = /^--([^=]+)=(.*)$/s.exec(arg) ?? [];
  const [pattern, rule] = etcdFlags.get(name) ?? [];
  if (!pattern)
    return `etcd takes only these flags, each with a value: --${[...etcdFlags.keys()].join(', --')}`;
  return pattern.test(value) ? undefined : `--${name} must be ${rule}`;
}

/** etcd exits unless an election takes at least five heartbeats, and at most 50 s. */
export function etcdTimingProblem(args: string[] = []): string | undefined {
  const valueOf = (name: string, standard: number): number =>
    Number(args.findLast((arg) => flagName(arg) === name)?.split('=')[1] ?? standard);
  const [heartbeat, election] = [valueOf('heartbeat-interval', 100), valueOf('election-timeout', 1000)];
  return heartbeat < 1 || election < 5 * heartbeat || election > 50_000
    ? '--election-timeout must be from five times --heartbeat-interval to 50000, and neither may be 0'
    : undefined;
}

/** Why the flag cannot be given. Never with its value, which may be a secret. Without a component, it is one of the defaults. */
export function flagProblem(arg: string, component?: string): string | undefined {
  const name = flagName(arg);
  if (!name) return 'must be one flag, written --name=value or --name';
  const program = componentTraits.get(component ?? '')?.program;
  if (program === 'haproxy') return 'the router takes no flags';
  if (program === 'etcd') return etcdFlagProblem(arg);
  const [, reason] = refusals.find(([pattern]) => pattern.test(name)) ?? [];
  return reason && `--${name} may not be given: ${reason}`;
}

/** Without the blank lines and line ends that templates leave behind. */
export function cleanArgs(args: string[] = []): string[] {
  return args.map((arg) => arg.trim()).filter(Boolean);
}

/** The program joins repeats of these, so adding to one must not drop what is there, such as NodeRestriction. */
const cumulative = new Set(['enable-admission-plugins', 'feature-gates', 'runtime-config']);

/** `extra` takes the place of flags of the same name in `base`. Its own repeats and order are kept. */
export function mergeArgs(base: string[], extra: string[]): string[] {
  const names = new Set(extra.flatMap((arg) => flagName(arg) ?? []));
  const isReplaced = (name = ''): boolean => names.has(name) && !cumulative.has(name);
  return [...base.filter((arg) => !isReplaced(flagName(arg))), ...extra];
}
