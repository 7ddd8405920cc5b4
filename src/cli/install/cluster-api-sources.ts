// Reads Cluster API's CRDs from the projects' releases, or from a folder.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, messageOf } from '../../kube/errors.ts';
import { fetchPublished, mirrored } from '../../kube/published-file.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { withDeadline } from '../../kube/waiting.ts';
import { yamlDocuments } from '../../kube/yaml.ts';
import {
  checkDefinitions,
  type Definition,
  definitionSchema,
  installable,
  isOfClusterApi,
} from '../../platforms/cluster-api/definitions.ts';
import { manager } from '../../platforms/cluster-api/manager.ts';
import { providers } from '../../platforms/cluster-api/providers.ts';
import type { ClusterApiFlags } from './options.ts';

interface Source {
  name: string;
  read: () => Promise<string>;
}

const maxBytes = 16 * 1024 * 1024;
const downloadMs = 120_000;

/** None unless a flag asks for them. */
export async function clusterApiDefinitions(flags: ClusterApiFlags): Promise<KubeObject[]> {
  const folder = flags.clusterApiCrds;
  if (folder === undefined && !flags.clusterApi) return [];
  try {
    const found = new Map<string, Definition>();
    for (const { name, read } of folder === undefined ? published() : await filesIn(folder))
      for (const definition of definitionsIn(name, await read())) {
        if (found.has(definition.metadata.name))
          throw new Error(`${name} has the CRD ${definition.metadata.name} a second time`);
        found.set(definition.metadata.name, definition);
      }
    checkDefinitions(found, providers);
    return [...found.values()].map(installable);
  } catch (cause) {
    const flag = folder === undefined ? '--cluster-api' : '--cluster-api-crds';
    throw new Error(`${flag}: ${messageOf(cause)}`, { cause });
  }
}

function published(): Source[] {
  return [manager, ...providers.map(({ controller }) => controller)].map(({ components }) => {
    const url = mirrored(components, process.env);
    const deadline = { ms: downloadMs, message: `${url.href} took more than ${downloadMs / 1000} s` };
    return { name: url.href, read: () => withDeadline(deadline, (signal) => download(url, signal)) };
  });
}

async function download(url: URL, signal: AbortSignal): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (await fetchPublished(url, signal)).body ?? []) {
    if ((size += chunk.length) > maxBytes) throw new Error(`${url.href} is larger than ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString('utf8');
}

async function filesIn(folder: string): Promise<Source[]> {
  const names = await readdir(folder).catch((cause: unknown) => {
    const isAbsent = ['ENOENT', 'ENOTDIR'].includes(errorCode(cause) ?? '');
    throw new Error(isAbsent ? `${folder} is not a folder` : messageOf(cause), { cause });
  });
  const files = names.filter((name) => /^[^.].*\.ya?ml$/i.test(name)).toSorted();
  if (files.length === 0) throw new Error(`${folder} has no .yaml file`);
  return files
    .map((file) => join(folder, file))
    .map((name) => ({ name, read: () => readTextFile(name, maxBytes) }));
}

/** Published components also hold Deployments, RBAC and webhooks, which are passed over. */
function definitionsIn(name: string, text: string): Definition[] {
  try {
    return [...yamlDocuments(text)]
      .filter(({ value }) => isOfClusterApi(value))
      .map(({ value, lineOf }) => {
        const { data, error } = definitionSchema.safeParse(value);
        if (data) return data;
        const { path, message } = error.issues[0] ?? { path: [], message: 'is invalid' };
        throw new Error(`line ${lineOf(path)}: ${path.join('.')}: ${message}`);
      });
  } catch (cause) {
    throw new Error(`${name}: ${messageOf(cause)}`, { cause });
  }
}
