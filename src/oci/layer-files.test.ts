import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkings, damagedBytes, forAll, refusalOf } from '../../test/support/properties.ts';
import { readFiles } from './layer-files.ts';
import { tarOf } from './layer.ts';

const tar = (texts) =>
  buffer(
    tarOf(
      Object.fromEntries(
        Object.entries(texts).map(([path, content]) => [`/${path}`, { content, mode: 0o644 }]),
      ),
    ),
  );
const layerOf = (chunks, mediaType = 'tar') => ({
  mediaType,
  digest: '',
  size: Buffer.concat(chunks).length,
  open: () => chunks,
});

async function read(layers, limits = {}) {
  const files = await readFiles(layers, {
    wanted: () => true,
    last: 'absent',
    limits: { downloadMiB: 1, unpackedMiB: 1, filesMiB: 1, ...limits },
  });
  return Object.fromEntries([...files].map(([path, bytes]) => [path, String(bytes)]));
}

const texts = { 'a/b': 'one', [`a/${'é'.repeat(80)}`]: 'x'.repeat(600), empty: '' };
const plain = await tar(texts);
const forms = [
  ['tar', plain],
  ['tar+gzip', gzipSync(plain)],
];

test.each(forms)('a %s layer reads the same in whatever pieces it comes', (type, bytes) =>
  forAll(chunkings(bytes), async (chunks) => expect(await read([layerOf(chunks, type)])).toEqual(texts), 50),
);

test.each(forms)('a damaged %s layer is read, or refused as a bad layer', (type, bytes) =>
  forAll(damagedBytes(bytes), async (damaged) => {
    expect((await refusalOf(() => read([layerOf([damaged], type)]))) ?? 'it has a layer').toMatch(
      /^it has a layer/,
    );
  }),
);

test('layers give the files that unpacking each over the last would', () => {
  const hides = {
    '.wh.top': 'top',
    '.wh.a': 'a/',
    'a/.wh.x': 'a/x',
    'a/.wh..wh..opq': 'a/',
    '.wh..wh..opq': '',
  };
  const layer = fc.subarray(['top', 'a/x', 'a/y', 'ab/x', ...Object.keys(hides)], { maxLength: 4 });
  return forAll(fc.array(layer, { maxLength: 4 }), async (stack) => {
    const expected = new Map();
    const layers = [];
    for (const [index, paths] of stack.entries()) {
      for (const path of expected.keys())
        if (paths.some((each) => each in hides && path.startsWith(hides[each]))) expected.delete(path);
      for (const path of paths) if (!(path in hides)) expected.set(path, `${index}`);
      layers.push(layerOf([await tar(Object.fromEntries(paths.map((path) => [path, `${index}`])))]));
    }
    expect(await read(layers)).toEqual(Object.fromEntries(expected));
  });
});

test.each([
  ['downloadMiB', 'its layers are larger than'],
  ['unpackedMiB', 'its layers unpack to more than'],
  ['filesMiB', 'the files to read are larger than'],
])('layers past %s are refused', async (limit, cause) => {
  await expect(read([layerOf([plain])], { [limit]: 0.0001 })).rejects.toThrow(cause);
});
