// The file of --image-content-sources.
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { isRecord } from '../../kube/json.ts';
import { yamlDocuments } from '../../kube/yaml.ts';

// Strict, because a misspelt "mirrors" would otherwise leave a source with none.
const entries = z.array(z.strictObject({ source: z.string(), mirrors: z.array(z.string()).min(1) }));

export type Mirrors = z.output<typeof entries>;

/** The key of the list in a HostedCluster's spec, an install config, and the two kinds that OpenShift's mirroring tools write. */
const listKeys = [
  'imageContentSources',
  'imageDigestSources',
  'repositoryDigestMirrors',
  'imageDigestMirrors',
];

export function parseMirrors(text: string): Mirrors {
  const mirrors = [...yamlDocuments(text)].flatMap(({ value, line }) => {
    const list = listIn(value);
    if (!list) throw new Error(`at line ${line}, expected a list whose entries have "source" and "mirrors"`);
    const { data, error } = entries.safeParse(list);
    if (data) return data;
    const index = Number(error.issues[0]?.path[0]);
    const faults = error.issues
      .filter(({ path }) => path[0] === index)
      .map(({ path, message }) => [toDotPath(path.slice(1)), message].filter(Boolean).join(': '));
    throw new Error(`entry ${index + 1} needs just "source" and a list of "mirrors" (${faults.join('; ')})`);
  });
  if (mirrors.length === 0) throw new Error('it lists no source');
  return mirrors;
}

function listIn(document: unknown): unknown[] | undefined {
  if (Array.isArray(document)) return document;
  if (!isRecord(document)) return undefined;
  const holder = isRecord(document['spec']) ? document['spec'] : document;
  return listKeys.map((key) => holder[key]).find((value) => Array.isArray(value));
}
