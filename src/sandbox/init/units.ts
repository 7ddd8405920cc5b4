import { join } from 'node:path';
import { namesIn, readIfPresent } from '../linux/files.ts';
import { parseAssignments, parseUnitFile, splitWords, valuesOf, type Setting } from './unit-file.ts';

export interface Command {
  words: string[];
  mayFail: boolean;
}

/** The part of a systemd service that our init acts on. */
export interface Unit {
  name: string;
  wants: string[];
  requires: string[];
  after: string[];
  before: string[];
  conditions: { path: string; exists: boolean }[];
  oneshot: boolean;
  environment: Record<string, string>;
  environmentFiles: { path: string; optional: boolean }[];
  startPre: Command[];
  start: Command[];
  startPost: Command[];
  restart: string;
  restartMs: number;
  wantedBy: string[];
}

const unitFolder = 'etc/systemd/system';
const presetFolder = 'etc/systemd/system-preset';

/** A unit with its drop-ins, or nothing if it is absent or masked (a link to /dev/null, or empty). */
export function loadUnit(root: string, name: string): Unit | undefined {
  const path = join(root, unitFolder, name);
  const text = name.endsWith('.service') ? readIfPresent(path) : undefined;
  if (!text) return undefined;
  const dropIns = readAll(`${path}.d`, '.conf');
  return describeUnit(name, [text, ...dropIns].flatMap(parseUnitFile));
}

/** The services that start at boot: those linked into a target, and installable ones that a preset enables. */
export function enabledUnits(root: string): string[] {
  const folder = join(root, unitFolder);
  const names = namesIn(folder);
  const linked = names
    .filter((name) => /\.target\.(wants|requires)$/.test(name))
    .flatMap((name) => namesIn(join(folder, name)));
  const presets = readAll(join(root, presetFolder), '.preset').flatMap((text) => [
    ...text.matchAll(/^\s*(enable|disable)\s+(\S+)/gm),
  ]);
  const preset = names
    .filter((name) => presets.find(([, , pattern = '']) => matches(name, pattern))?.[1] === 'enable')
    .filter((name) => isInstallable(root, name));
  return [...new Set([...linked, ...preset])];
}

function matches(name: string, glob: string): boolean {
  const pattern = glob
    .replaceAll(/[^\w*?]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${pattern}$`).test(name);
}

function isInstallable(root: string, name: string): boolean {
  try {
    return (loadUnit(root, name)?.wantedBy.length ?? 0) > 0;
  } catch {
    // Starting a unit that cannot be read is what reports it.
    return true;
  }
}

function readAll(folder: string, suffix: string): string[] {
  return namesIn(folder)
    .filter((name) => name.endsWith(suffix))
    .map((name) => readIfPresent(join(folder, name)) ?? '');
}

function describeUnit(name: string, settings: Setting[]): Unit {
  const all = (key: string): string[] => valuesOf(settings, key).map((value) => value.replaceAll('%%', '%'));
  const words = (key: string): string[] => all(key).flatMap(splitWords);
  const commands = (key: string): Command[] => all(key).map(parseCommand);
  return {
    name,
    wants: words('Unit.Wants'),
    requires: words('Unit.Requires'),
    after: words('Unit.After'),
    before: words('Unit.Before'),
    conditions: all('Unit.ConditionPathExists').map((value) => ({
      path: value.replace(/^!/, ''),
      exists: !value.startsWith('!'),
    })),
    oneshot: all('Service.Type').at(-1) === 'oneshot',
    environment: parseAssignments(words('Service.Environment')),
    environmentFiles: all('Service.EnvironmentFile').map((value) => ({
      path: value.replace(/^-/, ''),
      optional: value.startsWith('-'),
    })),
    startPre: commands('Service.ExecStartPre'),
    start: commands('Service.ExecStart'),
    startPost: commands('Service.ExecStartPost'),
    restart: all('Service.Restart').at(-1) ?? 'no',
    restartMs: parseTimeSpan(all('Service.RestartSec').at(-1) ?? '100ms'),
    wantedBy: [...words('Install.WantedBy'), ...words('Install.RequiredBy')],
  };
}

function parseCommand(line: string): Command {
  // `+` and `!` lift restrictions that our init never imposes.
  const [prefix = ''] = /^[-+!]*/.exec(line) ?? [];
  return { words: splitWords(line.slice(prefix.length)), mayFail: prefix.includes('-') };
}

const unitMs: Record<string, number> = {
  ms: 1,
  '': 1000,
  s: 1000,
  sec: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
};

function parseTimeSpan(text: string): number {
  const parts = [...text.matchAll(/([\d.]+)\s*([a-z]*)/g)];
  const total = parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (unitMs[unit] ?? NaN), 0);
  if (parts.length === 0 || Number.isNaN(total)) throw new Error(`"${text}" is not a time span`);
  return total;
}
