// Bundles each program into a file of its own, so that a small server never loads the operator's imports.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { build, type BuildOptions, type OutputFile, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { licencesOf } from './licences.ts';

/** Maps `<prefix><folder name>` to each `main.ts` under `root`. */
function entryPoints(root: string, prefix = ''): Record<string, string> {
  const mains = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => basename(path) === 'main.ts')
    .toSorted();
  return Object.fromEntries(mains.map((path) => [prefix + basename(dirname(path)), join(root, path)]));
}

const bundled = new Set<string>();

async function bundle(options: BuildOptions): Promise<OutputFile[]> {
  const { outputFiles, metafile } = await build({
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    // Only the AWS SDK's ES modules let esbuild drop the commands that we never send.
    mainFields: ['module', 'main'],
    outExtension: { '.js': '.mjs' },
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    ...options,
    write: false,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) bundled.add(input);
  for (const file of outputFiles) replaceFile(file.path, file.contents, 0o644);
  return outputFiles;
}

// A running sandbox may start one of these files at any moment, so none is ever half written.
function replaceFile(path: string, contents: Uint8Array | string, mode: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents, { mode });
  renameSync(`${path}.${process.pid}`, path);
}

// OpenPGP.js is under the LGPL, so it stays a file of its own, with its licence, which a user can replace.
const openpgp = resolve('dist/image/openpgp.mjs');
const [library, licence] = ['dist/node/openpgp.mjs', 'LICENSE'].map((file) =>
  readFileSync(join('node_modules/openpgp', file), 'utf8'),
);
const separateLibrary = `${library}\n/*\nSource: https://github.com/openpgpjs/openpgpjs\n\n${licence}*/\n`;
replaceFile(openpgp, separateLibrary, 0o644);
const openpgpApart: Plugin = {
  name: 'openpgp-apart',
  setup: (hooks) =>
    hooks.onResolve({ filter: /^openpgp$/ }, () => ({ path: `./${basename(openpgp)}`, external: true })),
};

const image = { outdir: 'dist/image', plugins: [openpgpApart] };
const programs = [
  ...(await bundle({ ...image, entryPoints: entryPoints('src/servers') })),
  // The operator loads the AWS SDK only when it needs it. It names each chunk by a hash, so its revision covers them.
  ...(await bundle({
    ...image,
    entryPoints: { operator: 'src/controllers/main.ts' },
    splitting: true,
    chunkNames: 'operator-[hash]',
  })),
];

const digest = createHash('sha256').update(separateLibrary);
for (const file of programs) digest.update(file.contents);
const define = {
  HYPERSHIFT_BUILD: JSON.stringify(`${manifest.version}-${digest.digest('hex').slice(0, 12)}`),
};

const sandbox = await bundle({ entryPoints: entryPoints('src/sandbox', 'sandbox-'), outdir: 'dist', define });
const cli = await bundle({
  entryPoints: { hypershift: 'src/cli/main.ts' },
  outdir: 'dist',
  splitting: true,
  chunkNames: 'cli-[hash]',
  define,
});
await bundle({
  entryPoints: ['app.tsx', 'app.css', 'index.html', 'icon.svg'].map((name) => join('src/console/page', name)),
  outdir: 'dist/console',
  platform: 'browser',
  target: ['chrome123', 'firefox120', 'safari17.5'],
  mainFields: ['browser', 'module', 'main'],
  loader: { '.html': 'copy', '.svg': 'copy' },
  outExtension: {},
  banner: {},
  minify: true,
});
replaceFile('dist/THIRD-PARTY-LICENSES', licencesOf(bundled), 0o644);
replaceFile('bin/hypershift', "#!/usr/bin/env node\nimport '../dist/hypershift.mjs';\n", 0o755);

// Our image takes all of dist/image, so a program that was removed from the source must go from there too.
const written = new Set([openpgp, ...[...programs, ...sandbox, ...cli].map(({ path }) => path)]);
for (const name of readdirSync('dist', { recursive: true, encoding: 'utf8' })) {
  const path = resolve('dist', name);
  if (name.endsWith('.mjs') && !written.has(path)) rmSync(path, { force: true });
}
