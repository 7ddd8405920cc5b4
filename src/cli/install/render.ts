import { writeFile } from 'node:fs/promises';
import { customResourceDefinitions } from '../../api/crds.ts';
import { operatorObjects } from '../../install/operator.ts';
import { messageOf } from '../../kube/errors.ts';
import { toYamlDocuments } from '../../kube/yaml.ts';
import type { InstallFlags } from './options.ts';
import { operatorSettings } from './settings.ts';

export async function render(flags: InstallFlags): Promise<void> {
  const settings = await operatorSettings(flags);
  const items = [
    ...(flags.outputs === 'resources' ? [] : customResourceDefinitions()),
    ...(flags.outputs === 'crds' ? [] : operatorObjects(settings)),
  ];
  const text =
    flags.format === 'json'
      ? `${JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, undefined, 2)}\n`
      : toYamlDocuments(items);

  if (flags.outputFile === undefined) {
    process.stdout.write(text);
    return;
  }
  await writeFile(flags.outputFile, text).catch((error: unknown) => {
    throw new Error(`--output-file: ${messageOf(error)}`, { cause: error });
  });
}
