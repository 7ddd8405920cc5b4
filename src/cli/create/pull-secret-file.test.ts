import { expect, test } from 'vitest';
import { readPullSecret } from './pull-secret-file.ts';

const config = JSON.stringify({ auths: { 'quay.io': { auth: btoa('user:hunter2') } } }, undefined, '\t');
const base64 = (text: string): string => Buffer.from(text).toString('base64');

test.each([
  ['JSON', config],
  ['base64 of JSON', base64(config)],
  ['base64 of JSON with a byte order mark', base64(`\uFEFF${config}`)],
  ['a very long value', 'hunter2'.repeat(50)],
])('%s in place of the path is not repeated', async (_, value) => {
  await expect(readPullSecret(value)).rejects.toThrow(
    /^--pull-secret: cannot read the file. Give its path, not its content$/,
  );
});

test('a mistyped path is named', async () => {
  await expect(readPullSecret('absent/config.json')).rejects.toThrow('absent/config.json: no such file');
});
