import fc from 'fast-check';
import { expect, test } from 'vitest';
import { damagedValue, forAll, nestedLists, refusalOf } from '../../test/support/properties.ts';
import { buildLayer } from '../oci/layer.ts';
import { imageReferences, readImageReferences } from './image-references.ts';
import { readReleaseImage } from './release-image.ts';
import { parseReleaseInfo } from './release-info.ts';
import { defaultRelease, resolveRelease } from './releases.ts';

const { version, images, downloads } = resolveRelease(defaultRelease);
const withImages = (more) => ({ version, images: { ...images, ...more }, downloads });

test('a table of contents gives back its release', () => {
  const more = fc.dictionary(
    fc.stringMatching(/^x[a-z\d.-]{0,9}$/),
    fc.stringMatching(/^quay\.io\/[a-z]{1,9}:\w{1,9}$/),
  );
  return forAll(
    more.map(withImages),
    (release) => expect(readImageReferences(imageReferences(release))).toEqual(release),
    50,
  );
});

test('a damaged table of contents is read, or refused in words that follow the name of the release', () =>
  forAll(
    damagedValue(imageReferences(withImages({}))),
    async (document) => {
      expect((await refusalOf(() => readImageReferences(document))) ?? 'it ').toMatch(/^its? /);
    },
    200,
  ));

test('a release with over 1000 components is refused', () => {
  const more = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`x${index}`, 'quay.io/x']));
  expect(() => readImageReferences(imageReferences(withImages(more)))).toThrow('it has over 1000 components');
});

test('a release that is nested too deeply is refused, as an image and as a file', async () => {
  const content = nestedLists(50_000);
  const layer = await buildLayer({ '/release-manifests/image-references': { content, mode: 0o644 } });
  await expect(readReleaseImage('example.com/release:1', '', [layer])).rejects.toThrow(
    'its image-references is nested more than 256 levels deep',
  );
  await expect(parseReleaseInfo(`references: ${content}`)).rejects.toThrow(
    'nested more than 256 levels deep',
  );
});
