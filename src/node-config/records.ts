import type { NodeConfig, NodeFile, Unit } from './ignition.ts';
import { records, revisionFile, unitFolder } from './paths.ts';

export function unitFiles(units: Unit[]): NodeFile[] {
  return units.flatMap(({ name, contents, mask, dropins = [] }) => [
    ...(contents && !mask ? [{ path: `${unitFolder}/${name}`, contents }] : []),
    ...dropins.map((each) => ({ path: `${unitFolder}/${name}.d/${each.name}`, contents: each.contents })),
  ]);
}

/** Arguments for systemctl. */
export function unitStates(units: Unit[]): [verb: string, unit: string][] {
  return units.flatMap(({ name, enabled, mask }): [string, string][] => {
    if (mask) return [['mask', name]];
    const state: [string, string][] = enabled === undefined ? [] : [[enabled ? 'enable' : 'disable', name]];
    return mask === false ? [['unmask', name], ...state] : state;
  });
}

/** The files that tell a later update in place what this config brought. */
export function recordsOf(config: Required<NodeConfig>, revision: string): NodeFile[] {
  const lists = {
    [records.files]: [...config.files, ...unitFiles(config.units)].map(({ path }) => path),
    [records.units]: unitStates(config.units).map((words) => words.join(' ')),
    [records.sshKeys]: config.sshKeys,
    [records.kernelArguments]: config.kernelArguments,
    [revisionFile]: [revision],
  };
  return Object.entries(lists).map(([path, lines]) => ({
    path,
    contents: lines.map((line) => `${line}\n`).join(''),
  }));
}
