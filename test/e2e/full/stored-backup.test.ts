import { test, expect } from 'vitest';
import { Hosted } from '../../support/hosted.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('two');
const stored = 'src/backup/testdata/version-1';

scenario([cluster]);

test('a backup of version 1 is restored', async () => {
  await cluster.hypershift(
    'backup',
    'restore',
    `--file=${stored}.backup`,
    `--key-file=${stored}.key`,
    '--wait',
    '--timeout=4m',
  );
  await cluster.saveKubeconfig();
  expect(atob(await cluster.kubectl(['get', 'secret', 'launch', '-o=jsonpath={.data.code}']))).toBe(
    'open-sesame',
  );
});
