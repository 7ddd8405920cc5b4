// Writes the files that are made from the source. With --check, only says which of them are stale.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { customResourceDefinitions } from '../src/api/crds.ts';
import { apiReference } from '../src/api/reference.ts';
import { toYaml } from '../src/kube/yaml.ts';
import { permissionsReference } from '../src/platforms/aws/iam/reference.ts';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });

const crdFolder = 'config/crds';
const notice = '# Made by scripts/generate.ts from the schemas in src/api/.\n';

const wanted = new Map([
  ['docs/api.md', apiReference()],
  ['docs/aws-permissions.md', permissionsReference()],
  ...customResourceDefinitions().map(
    (crd) => [join(crdFolder, `${crd.metadata.name}.yaml`), notice + toYaml(crd)] as const,
  ),
]);

const changed = [...wanted].filter(
  ([path, text]) => !existsSync(path) || readFileSync(path, 'utf8') !== text,
);
const leftOver = (existsSync(crdFolder) ? readdirSync(crdFolder) : [])
  .map((name) => join(crdFolder, name))
  .filter((path) => !wanted.has(path));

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
