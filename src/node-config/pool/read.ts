// A pool's ConfigMaps as one config.
import { contentHash } from '../../kube/content-hash.ts';
import type { NodeConfig } from '../ignition.ts';
import { mergeConfigs } from '../merge.ts';
import { unitFiles } from '../records.ts';
import { ConfigError, maxConfigBytes, sharesOf, type Mirror, type Share, type Source } from './documents.ts';
import { checkKubeletSettings, type Gate } from './kubelet-rules.ts';
import { foldersOf } from './paths.ts';

export interface PoolConfig {
  machine: Required<NodeConfig>;
  kubelet: object[];
  mirrors: Mirror[];
  /** Of the three above, and so blind to comments and formatting. Undefined if they ask for nothing. */
  hash: string | undefined;
  /** The kubelet's feature gates, which only its version can judge. */
  gates: Gate[];
  /** What is accepted but has no effect. */
  idle: string[];
}

export type Reading = { config: PoolConfig; problem?: undefined } | { config?: undefined; problem: string };

export function readPoolConfig(sources: Source[]): Reading {
  if (sources.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) > maxConfigBytes) {
    const names = sources.map(({ origin }) => origin).join(', ');
    return { problem: `${names}: a pool's config may be ${maxConfigBytes / 1024} KiB in all` };
  }
  try {
    // By name, as in OpenShift, so that 99-mine overrides 00-base wherever each is kept.
    const shares = sources
      .flatMap(sharesOf)
      .toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
    return { config: combine(shares) };
  } catch (error) {
    if (error instanceof ConfigError) return { problem: error.message };
    throw error;
  }
}

function combine(shares: Share[]): PoolConfig {
  const machine = mergeConfigs(shares.map((share) => share.machine ?? {}));
  refuseClashes(shares, machine);
  refuseRepeatedPages(shares);
  const gates = checkKubeletSettings(shares);
  const kubelet = shares
    .flatMap((share) => share.kubelet ?? [])
    .filter((each) => Object.keys(each).length > 0);
  const mirrors = shares.flatMap((share) => share.mirrors ?? []);
  // Every pool's revision hangs on this form, so a new field may enter it only when it is set.
  const lists = Object.entries({
    files: machine.files
      .map((file) => ({ ...file, contents: Buffer.from(file.contents).toString('base64') }))
      .toSorted((a, b) => (a.path < b.path ? -1 : 1)),
    units: machine.units.toSorted((a, b) => (a.name < b.name ? -1 : 1)),
    sshKeys: machine.sshKeys,
    kernelArguments: machine.kernelArguments,
    kubelet,
    mirrors,
  }).filter(([, list]) => list.length > 0);
  const hash = lists.length > 0 ? contentHash(Object.fromEntries(lists)) : undefined;
  return { machine, kubelet, mirrors, gates, hash, idle: shares.flatMap(({ idle }) => idle) };
}

/** Ignition refuses a config in which one path is two things. */
function refuseClashes(shares: Share[], { files, units }: NodeConfig): void {
  const ofUnits = new Set(unitFiles(units).map(({ path }) => path));
  const folders = foldersOf([...files.map(({ path }) => path), ...ofUnits]);
  for (const { machine, locate } of shares) {
    for (const [index, { path }] of (machine?.files ?? []).entries()) {
      const clash = folders.has(path)
        ? 'the folder of another file'
        : ofUnits.has(path) && 'the file of a unit';
      if (clash)
        throw new ConfigError(
          `${locate('spec', 'config', 'storage', 'files', index, 'path')} is also ${clash}`,
        );
    }
  }
}

/** Ignition sets each argument once, and the second size of page would silently get none. */
function refuseRepeatedPages(shares: Share[]): void {
  const seen = new Set<string>();
  for (const { machine, locate } of shares) {
    for (const argument of machine?.kernelArguments?.filter((each) => each.startsWith('hugepages=')) ?? []) {
      if (seen.has(argument))
        throw new ConfigError(
          `${locate('spec', 'kernelArguments')} repeats ${argument}, and an argument can be set only once`,
        );
      seen.add(argument);
    }
  }
}
