// Flags that a spec adds to a component's command.
import { componentTraits } from './components.ts';

const syntax = /^--([a-z0-9][-_a-z0-9]*)(=[^\0]*)?$/;

/** Kubernetes' programs read "_" in a name as "-". */
export function flagName(arg: string): string | undefined {
  return syntax.exec(arg)?.[1]?.replaceAll('_', '-');
}

/** By how a name ends, so that a flag of a later release is covered too. */
const namesPlace =
  /(^|-)((ca|cert|key)?file|dir|path|(?<!runtime-)config|kubeconfig|ur[il]s?|servers?|address|ip|port|master|key|certificate(-authority)?)$/;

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

// A list of what is allowed, because a member is stopped before its successor can refuse a flag. etcd 3.5 and 3.6 have all of these.
const etcdFlags = [
  'auto-compaction-mode',
  'auto-compaction-retention',
  'backend-batch-interval',
  'backend-batch-limit',
  'election-timeout',
  'grpc-keepalive-interval',
  'grpc-keepalive-min-time',
  'grpc-keepalive-timeout',
  'heartbeat-interval',
  'log-level',
  'max-concurrent-streams',
  'max-request-bytes',
  'max-txn-ops',
  'max-wals',
  'metrics',
  'quota-backend-bytes',
  'snapshot-count',
];

/** Why the flag cannot be given. Never with its value, which may be a secret. Without a component, it is one of the defaults. */
export function flagProblem(arg: string, component?: string): string | undefined {
  const name = flagName(arg);
  if (!name) return 'must be one flag, written --name=value or --name';
  if (componentTraits.get(component ?? '')?.program === 'etcd') {
    if (etcdFlags.some((each) => arg.startsWith(`--${each}=`))) return undefined;
    return `etcd takes only these flags, each with a value: --${etcdFlags.join(', --')}`;
  }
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
