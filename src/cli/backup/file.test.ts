import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { test, expect } from 'vitest';
import { folderWith } from '../../../test/support/loopback.ts';
import { fileSink, readKeyFile } from './file.ts';

const good = 'HSBACKUP of yesterday';

test('a backup that fails leaves the earlier file, and nothing else', async () => {
  const folder = await folderWith({ 'prod.backup': good });
  async function* failing() {
    yield Buffer.from('HSBACKUP of to');
    throw new Error('etcd went away');
  }
  const path = join(folder, 'prod.backup');
  await expect((await fileSink(path))(failing(), '')).rejects.toThrow('etcd went away');
  expect([await readdir(folder), await readFile(path, 'utf8')]).toEqual([['prod.backup'], good]);

  await (
    await fileSink(path)
  )(Readable.from([Buffer.from('HSBACKUP of today')]), '');
  expect([await readFile(path, 'utf8'), (await stat(path)).mode & 0o777]).toEqual([
    'HSBACKUP of today',
    0o600,
  ]);
});

test('a file that is no backup, such as the key, is never replaced', async () => {
  await expect(fileSink(join(await folderWith({ key: 'secret' }), 'key'))).rejects.toThrow(
    'exists and is not a backup',
  );
});

test('a key that is given in place of its file is not shown', async () => {
  const key = 'c2VjcmV0IG9mIGEgdGVzdCwgYW5kIG9mIG5vdGhpbmc=';
  await expect(readKeyFile(key)).rejects.toThrow(
    new Error('--key-file: no such file; give the path of a file, not the key'),
  );
});
