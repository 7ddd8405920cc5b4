import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { buildLayer } from './layer.ts';

it("has a digest that depends on neither the entries' order nor the source files' dates", async () => {
  const folder = await mkdtemp(join(tmpdir(), 'layer-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const copyOf = join(folder, 'file');
  await writeFile(copyOf, 'same');
  await utimes(copyOf, 1000, 1000);

  const first = await buildLayer({ '/a/x': { copyOf, mode: 0o755 }, '/b': { linkTo: 'a/x' } });
  const second = await buildLayer({ '/b': { linkTo: 'a/x' }, '/a/x': { content: 'same', mode: 0o755 } });
  expect(second.digest).toBe(first.digest);
});

it("is read by the system's tar, with parent folders, modes and long names", async () => {
  const long = 'é'.repeat(120);
  const layer = await buildLayer({
    [`/a/b/${long}`]: { content: 'é', mode: 0o640 },
    '/link': { linkTo: `a/b/${long}` },
    '/tmp': { folder: true, mode: 0o1777 },
  });
  const input = await buffer(Readable.from(layer.open()));
  expect(input).toHaveLength(layer.size);

  const env = { ...process.env, LC_ALL: 'C.UTF-8' };
  const listing = execFileSync('tar', ['-tvf', '-'], { input, env, encoding: 'utf8' });
  expect(
    listing
      .replaceAll(/ 0\/0 +| \S+ \d\d:\d\d /g, ' ')
      .trim()
      .split('\n'),
  ).toEqual([
    'drwxr-xr-x 0 a/',
    'drwxr-xr-x 0 a/b/',
    `-rw-r----- 2 a/b/${long}`,
    `lrwxrwxrwx 0 link -> a/b/${long}`,
    'drwxrwxrwt 0 tmp/',
  ]);
});
