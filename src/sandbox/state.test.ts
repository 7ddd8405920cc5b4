import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { pathIn } from './layout.ts';
import { run } from './linux/run.ts';
import { shellEnv } from './shell-env.ts';
import { readState, stateFormat, writeState, type State } from './state.ts';

const home = mkdtempSync(join(tmpdir(), `it's "$a" home-`));
const state: State = {
  format: stateFormat,
  id: '0123abcd',
  subnet: '10.200.0.0/22',
  nodes: 1,
  cgroup: ['/nowhere/hypershift-0123abcd'],
  cache: '/cache',
  toolFolder: '/cache/bin',
};

afterAll(() => rmSync(home, { recursive: true }));

test('the state reads back as it was written', () => {
  writeState(home, state);
  expect(readState(home)).toEqual(state);
});

test.each([
  ['is of another format', JSON.stringify({ format: 2 }), 'has format 2, and this version reads format 1'],
  ['is not JSON', '{', 'is not the state of a sandbox'],
  [
    "names a cgroup that is not the sandbox's",
    JSON.stringify({ ...state, cgroup: ['/nowhere'] }),
    'is not the state',
  ],
])('a state that %s is refused', (_, text, message) => {
  writeFileSync(pathIn(home, 'state'), text);
  expect(() => readState(home)).toThrow(message);
});

test('a shell reads the settings of any home as they are', async () => {
  writeState(home, state);
  const script = `PATH=/old; ${shellEnv(home)}; printf '%s\\n' "$KUBECONFIG" "$PATH"`;
  expect(await run(['sh', '-c', script])).toBe(`${home}/kubeconfig\n${home}/bin:/old\n`);
});

test('a command started from that shell finds the same home and cache', async () => {
  writeState(home, state);
  const script = `${shellEnv(home)}; printenv HYPERSHIFT_HOME HYPERSHIFT_CACHE`;
  expect(await run(['sh', '-c', script], { env: { PATH: process.env.PATH } })).toBe(`${home}\n/cache\n`);
});
