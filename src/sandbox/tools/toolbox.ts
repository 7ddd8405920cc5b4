import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf } from '../../kube/errors.ts';
import { withDeadline } from '../../kube/waiting.ts';
import { shellQuote } from '../../kube/shell-quote.ts';
import { cniPlugins, toolSets, type KubernetesProgram } from './catalog.ts';
import { DebianArchive } from './debian-archive.ts';
import { installOnce, recipeName, withScratchFolder } from './install-once.ts';
import { findOnHost, sourcesFor, type Source } from './sources.ts';
import type { Tool } from './tool.ts';

const installDeadline = { ms: 30 * 60_000, message: 'it took over 30 minutes' };

/** A program's real file, and the folder of libraries that it needs beyond the machine's. */
export interface Executable {
  file: string;
  libraryFolder?: string;
}

export interface Toolbox {
  /** For a PATH: every program except the CNI plug-ins, with Kubernetes at its newest version. */
  binFolder: string;
  cniFolder: string;
  path(name: string): string;
  kubernetes(version: string, program: KubernetesProgram): string;
  /** What `path(name)` runs, for copying into an image. */
  executable(name: string): Executable;
}

interface Options {
  cache: string;
  set: keyof typeof toolSets | Tool[];
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  report?: (line: string) => void;
}

/** Installs what the cache lacks. When it lacks nothing, no program is started and no network is used. */
export async function ensureTools(options: Options): Promise<Toolbox> {
  const { env = process.env } = options;
  const parent = resolve(options.cache, 'tools');
  const tools: Tool[] = typeof options.set === 'string' ? toolSets[options.set] : options.set;
  // Before anything is fetched, since it fails for programs that only the user can supply.
  let { sources, executables } = locate(tools, parent, env);
  const absent = [...sources].flatMap(([tool, { folder }]) => (existsSync(folder) ? [] : [tool]));
  if (absent.length > 0) {
    await withDeadline({ ...installDeadline, signal: options.signal }, (signal) =>
      installAll(absent, parent, { env, signal, report: options.report }),
    );
    // A tool may have come from its second source.
    ({ sources, executables } = locate(tools, parent, env));
  }
  const binFolder = join(parent, recipeName('bin', [...executables]));
  await installOnce(binFolder, (staging) => linkPrograms(executables, staging));

  const notInSet = (name: string): never => {
    throw new Error(`${name} is not among the tools that were asked for`);
  };
  const folderOf = (name: string): string =>
    join([...sources].find(([tool]) => tool.name === name)?.[1].folder ?? notInSet(name), 'bin');
  return {
    binFolder,
    get cniFolder() {
      return folderOf(cniPlugins.name);
    },
    path: (name) => (executables.has(name) ? join(binFolder, name) : notInSet(name)),
    kubernetes: (version, program) => join(folderOf(`kubernetes-${version}`), program),
    executable: (name) => executables.get(name) ?? notInSet(name),
  };
}

/** Where each tool and each program is, or will be if its best source works. */
function locate(
  tools: Tool[],
  parent: string,
  env: NodeJS.ProcessEnv,
): { sources: Map<Tool, Source>; executables: Map<string, Executable> } {
  const sources = new Map<Tool, Source>();
  const executables = new Map<string, Executable>();
  const missing: string[] = [];

  for (const tool of tools) {
    const [source] = sourcesFor(tool, parent, env);
    if (source) sources.set(tool, source);
    if (tool === cniPlugins) continue;
    for (const name of tool.programs.filter((program) => !executables.has(program))) {
      const file = source ? join(source.folder, 'bin', name) : findOnHost(tool, name, env);
      const libraryFolder = source && tool.debian?.libraries && join(source.folder, 'lib');
      if (file) executables.set(name, { file, libraryFolder });
      else missing.push(`  ${name}: install the package ${tool.host?.package ?? tool.name}`);
    }
  }
  if (missing.length > 0) {
    const problem = 'this machine has no apt to fetch these programs with, and they are not on the PATH:';
    throw new Error([problem, ...missing].join('\n'));
  }
  return { sources, executables };
}

async function installAll(
  absent: Tool[],
  parent: string,
  { env, signal, report }: { env: NodeJS.ProcessEnv; signal: AbortSignal; report: Options['report'] },
): Promise<void> {
  const failures = new Map<string, string[]>();

  await withScratchFolder(parent, async (shared) => {
    const archive = new DebianArchive(shared, { env, signal });
    // One failure does not stop the others, so a second run has less to do.
    const installs = absent.map(async (tool) => {
      const { name, programs } = tool;
      const causes: string[] = [];
      for (const source of sourcesFor(tool, parent, env)) {
        report?.(`Fetching ${name} from ${source.origin}${causes.length > 0 ? ' instead' : ''}`);
        try {
          await installOnce(source.folder, async (folder) => {
            const scratch = await mkdtemp(join(shared, `${name}-`));
            await mkdir(join(folder, 'bin'));
            await source.install({ programs, folder, scratch, env, signal }, archive);
          });
          return;
        } catch (error) {
          causes.push(messageOf(error));
          if (signal.aborted) break;
        }
      }
      const cause = causes.join("\nThe maker's download failed too: ");
      failures.set(cause, [...(failures.get(cause) ?? []), name]);
    });
    await Promise.all(installs);
  });

  if (failures.size === 0) return;
  const lines = [...failures].map(([cause, names]) => `cannot fetch ${names.join(', ')}: ${cause}`);
  throw new Error(lines.join('\n'));
}

async function linkPrograms(executables: Map<string, Executable>, folder: string): Promise<void> {
  for (const [name, { file, libraryFolder }] of executables) {
    if (libraryFolder) {
      const script = `#!/bin/sh\nLD_LIBRARY_PATH=${shellQuote(libraryFolder)} exec ${shellQuote(file)} "$@"\n`;
      await writeFile(join(folder, name), script, { mode: 0o755 });
    } else {
      await symlink(file, join(folder, name));
    }
  }
}
