import { fetchHostTools } from '../../scripts/image/host-tools.ts';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';
import { buildGuestRoot } from '../support/guest-root.ts';
import { checkInteropInputs } from '../support/interop-programs.ts';
import type { OutsideProgram } from '../support/outside-programs.ts';

export interface Suite {
  /** A project in vitest.config.ts. */
  name: string;
  limitSeconds: number;
  needsTools?: true;
  needsRoot?: true;
  outsidePrograms?: OutsideProgram[];
  /** Fetches what else it needs, while there is a network. */
  prepare?: (signal: AbortSignal) => Promise<unknown>;
}

const known: Suite[] = [
  { name: 'unit', limitSeconds: 5 * 60 },
  { name: 'integration', limitSeconds: 15 * 60, needsTools: true },
  {
    name: 'integration-full',
    limitSeconds: 45 * 60,
    needsTools: true,
    outsidePrograms: ['chromium', 'gpg', 'cosign', 'skopeo', 'moto_server'],
  },
  { name: 'e2e', limitSeconds: 35 * 60, needsTools: true, needsRoot: true, outsidePrograms: ['moto_server'] },
  {
    name: 'e2e-full',
    limitSeconds: 210 * 60,
    needsTools: true,
    needsRoot: true,
    outsidePrograms: ['chromium', 'moto_server'],
    prepare: (signal) => fetchHostTools(hostArchitecture, signal),
  },
  { name: 'interop', limitSeconds: 60 * 60, needsTools: true, needsRoot: true, prepare: checkInteropInputs },
  { name: 'vm', limitSeconds: 90 * 60, needsTools: true, needsRoot: true, prepare: buildGuestRoot },
  { name: 'bench', limitSeconds: 120 * 60, needsTools: true, needsRoot: true },
  { name: 'bench-bare', limitSeconds: 180 * 60, needsTools: true, needsRoot: true },
  { name: 'chaos', limitSeconds: 120 * 60, needsTools: true, needsRoot: true },
];

export function canRun(suite: Suite): boolean {
  return !suite.needsRoot || process.getuid?.() === 0;
}

export interface Plan {
  suites: Suite[];
  vitestArgs: string[];
  /** How long a process has between SIGTERM and SIGKILL. */
  graceSeconds: number;
}

export function parseArguments(args: string[]): Plan {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const usage = `Usage: test/run.ts ${known.map(({ name }) => name).join('|')}... [-- vitest arguments]`;
  if (end === 0) throw new Error(`name a suite. ${usage}`);
  const suites = args.slice(0, end).map((name) => {
    const suite = known.find((each) => each.name === name);
    if (!suite) throw new Error(`there is no suite ${JSON.stringify(name)}. ${usage}`);
    return { ...suite, limitSeconds: seconds('HYPERSHIFT_TEST_LIMIT_SECONDS') ?? suite.limitSeconds };
  });
  const graceSeconds = seconds('HYPERSHIFT_TEST_GRACE_SECONDS') ?? 5;
  return { suites, vitestArgs: args.slice(end + 1), graceSeconds };
}

function seconds(variable: string): number | undefined {
  const text = process.env[variable];
  if (!text) return undefined;
  if (Number(text) > 0 && Number(text) <= 86_400) return Number(text);
  throw new Error(`${variable} must be a number of seconds, up to a day, not ${JSON.stringify(text)}`);
}
