import { isIP } from 'node:net';
import { InvalidArgumentError, Option } from 'commander';
import { maxNameLength } from '../api/names.ts';
import { dnsLabelProblem, dnsSubdomainProblem } from '../api/syntax.ts';
import { durationMs } from '../kube/duration.ts';
import { Failure } from './exit-codes.ts';

/** The flags that every command has. */
export interface ConnectionFlags {
  kubeconfig?: string;
  context?: string;
}

export interface Duration {
  ms: number;
  /** As the user wrote it. */
  text: string;
}

const defaultNamespace = 'clusters';
/** Node runs a longer timer at once. */
const longestTimerMs = 2 ** 31 - 1;

/** Go's notation, as in upstream's flags, where 0 means no limit. */
export function parseDuration(text: string): Duration {
  const ms = durationMs(text);
  if (ms === undefined)
    throw new InvalidArgumentError('Use a duration with a unit, such as 90s, 10m or 1h30m.');
  return { ms: ms === 0 ? longestTimerMs : Math.min(ms, longestTimerMs), text };
}

export function durationOption(flag: string, description: string, fallback: string): Option {
  return new Option(`${flag} <duration>`, description)
    .argParser(parseDuration)
    .default(parseDuration(fallback), fallback);
}

export function choice(
  flag: string,
  description: string,
  values: readonly string[],
  fallback: string,
): Option {
  return new Option(flag, description).choices(values).default(fallback);
}

export function parseInteger(text: string): number {
  if (!/^-?\d{1,9}$/.test(text)) throw new InvalidArgumentError('Use a whole number of at most 9 digits.');
  return Number(text);
}

/** For a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For a flag that may be repeated, and whose values never contain a comma. */
export function collectList(values: string, earlier: string[] = []): string[] {
  return [...earlier, ...values.split(',').map((value) => value.trim())];
}

/** Throws unless each of these flags has a value. */
export function requireFlags(neededBy: string, values: Record<string, unknown>): void {
  const missing = Object.keys(values).filter((flag) => !values[flag]);
  if (missing.length > 0) throw new Failure('usage', `${neededBy} needs ${missing.join(', ')}`);
}

function checkedBy(problemOf: (value: string) => string | undefined): (value: string) => string {
  return (value) => {
    const problem = problemOf(value);
    if (problem) throw new InvalidArgumentError(`The name ${problem}.`);
    return value;
  };
}

/** For the name of a HostedCluster or NodePool. */
export function nameOption(description: string, flag = '--name'): Option {
  return new Option(`${flag} <name>`, description).argParser(
    checkedBy((name) => dnsSubdomainProblem(name, maxNameLength)),
  );
}

export function namespaceOption(description = 'namespace of the HostedCluster'): Option {
  return new Option('-n, --namespace <name>', description)
    .argParser(checkedBy(dnsLabelProblem))
    .default(defaultNamespace);
}

/** The flags with which a command that we suggest reaches the same cluster. */
export function clusterFlags({ name, namespace }: { name: string; namespace?: string | undefined }): string {
  return `--name ${name}${namespace === defaultNamespace ? '' : ` --namespace ${namespace}`}`;
}

/** For a cluster that comes to another management cluster. */
export function newAddressOption(): Option {
  return new Option(
    '--external-api-server-address <host>',
    "address for services published by NodePort (default: a host name stays, and an IP address becomes a node's)",
  ).argParser(checkedBy((host) => (isIP(host) ? undefined : dnsSubdomainProblem(host))));
}

export type OutputFormat = 'text' | 'json' | 'yaml';

export function outputOption(): Option {
  return choice('-o, --output <format>', 'format', ['text', 'json', 'yaml'], 'text');
}
