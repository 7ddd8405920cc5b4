import { basename } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../kube/json.ts';
import { pathIn } from './layout.ts';
import { sandboxCgroupPrefix } from './linux/caller-cgroup.ts';
import { readIfPresent, replaceFile } from './linux/files.ts';

export const stateFormat = 1;

const stateSchema = z
  .object({
    format: z.literal(stateFormat),
    /** Names the sandbox's cgroups and its link on the host. */
    id: z.string().regex(/^[\da-f]{8}$/),
    subnet: z.cidrv4(),
    nodes: z.int().min(1),
    /** Set while `--internet` is on. */
    nameServers: z.array(z.ipv4()).optional(),
    /** Of the last start. Recorded before it is made, so that nothing can be left behind unrecorded. */
    cgroup: z.array(z.string()),
    cache: z.string(),
    /** Lets `dev down` work without fetching anything. */
    toolFolder: z.string(),
  })
  // Everything in that cgroup gets killed, so a damaged file must not be able to name another.
  .refine(({ id, cgroup }) => cgroup.every((folder) => basename(folder) === sandboxCgroupPrefix + id));

/** Only `dev up` writes it. The daemon follows it. */
export type State = z.output<typeof stateSchema>;

export function readState(home: string): State | undefined {
  const path = pathIn(home, 'state');
  const text = readIfPresent(path);
  if (text === undefined) return undefined;
  const json = parseJson(text);
  const state = stateSchema.safeParse(json).data;
  if (state) return state;
  const format = z.object({ format: z.number() }).safeParse(json).data?.format;
  throw new Error(
    format === undefined || format === stateFormat
      ? `${path} is not the state of a sandbox. Set HYPERSHIFT_HOME to another folder.`
      : `${path} has format ${format}, and this version reads format ${stateFormat}. ` +
          'Run `hypershift dev down` with the version that made it.',
  );
}

export function requireState(home: string): State {
  const state = readState(home);
  if (!state) throw new Error(`there is no sandbox in ${home}. Start one with: hypershift dev up`);
  return state;
}

export function writeState(home: string, state: State): void {
  replaceFile(pathIn(home, 'state'), `${JSON.stringify(state, undefined, 2)}\n`, 0o644);
}
