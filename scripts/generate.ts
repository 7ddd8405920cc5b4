// Writes the files that are made from the source. With --check, only says which of them are stale.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import manifest from '../package.json' with { type: 'json' };
import { customResourceDefinitions } from '../src/api/crds.ts';
import { apiReference } from '../src/api/reference.ts';
import { toYaml } from '../src/kube/yaml.ts';
import { monitoringFiles } from '../src/monitoring/files.ts';
import { permissionsReference } from '../src/platforms/aws/iam/reference.ts';
import { chartFiles } from './generated/chart.ts';
import { cliReference } from './generated/cli-reference.ts';
import { defaultSettings, kustomizeFiles } from './generated/kustomize.ts';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });

const notice = '# Made by scripts/generate.ts. Change the source, not this file.\n';

function under(folder: string, files: Record<string, string>): [string, string][] {
  return Object.entries(files).map(([name, text]) => {
    // In a template that gives no object, a comment would be a document of its own.
    const takesNotice = !name.endsWith('.json') && !name.startsWith('templates/');
    return [join(folder, name), takesNotice ? notice + text : text];
  });
}

const crdFiles = Object.fromEntries(
  customResourceDefinitions().map((crd) => [`${crd.metadata.name}.yaml`, toYaml(crd)]),
);
const wanted = new Map([
  ['docs/api.md', apiReference()],
  ['docs/aws-permissions.md', permissionsReference()],
  ['docs/cli-reference.md', cliReference()],
  ...under('config/crds', crdFiles),
  ...under('config', kustomizeFiles(Object.keys(crdFiles))),
  ...under('config/chart', chartFiles(manifest.version)),
  ...under('config/monitoring', monitoringFiles(defaultSettings.namespace)),
]);

const changed = [...wanted].filter(
  ([path, text]) => !existsSync(path) || readFileSync(path, 'utf8') !== text,
);
const leftOver = (existsSync('config') ? readdirSync('config', { recursive: true, encoding: 'utf8' }) : [])
  .map((name) => join('config', name))
  .filter((path) => statSync(path).isFile() && !wanted.has(path));

if (values.check) {
  const stale = [...changed.map(([path]) => path), ...leftOver];
  if (stale.length > 0) {
    console.error(`error: these files are stale: ${stale.join(', ')}\nRun: npx tsx scripts/generate.ts`);
    process.exitCode = 1;
  }
} else {
  for (const [path, text] of changed) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  for (const path of leftOver) rmSync(path);
}
