import { expect, test } from 'vitest';
import { imageProblems } from './image-validation.ts';

const paths = (spec) => imageProblems(spec).map(({ path }) => path);

test.each(['https://m.example.com', 'm.example.com/', 'mirror', ''])('the mirror %j is refused', (mirror) => {
  expect(paths({ imageContentSources: [{ source: 'registry.k8s.io', mirrors: [mirror] }] })).toEqual([
    'spec.imageContentSources[0].mirrors[0]',
  ]);
});

test('a source may be a wildcard host, and nothing else with a star', () => {
  const sources = ['*.example.com', 'quay.io/a/b', 'quay.io/*', '*.example.com/a'];
  expect(paths({ imageContentSources: sources.map((source) => ({ source })) })).toEqual([
    'spec.imageContentSources[2].source',
    'spec.imageContentSources[3].source',
  ]);
});

test('a malformed image is refused by its component', () => {
  expect(paths({ controlPlane: { images: { etcd: 'Not:an:image', pause: 'a.example/pause:1' } } })).toEqual([
    'spec.controlPlane.images["etcd"]',
  ]);
});
