import { expect, test } from 'vitest';
import { locationsOf, strayImages } from './image-rewriting.ts';
import { resolveRelease } from './releases.ts';

const imageContentSources = [
  { source: '*.example.com', mirrors: ['wide.test'] },
  { source: '*.a.example.com', mirrors: ['narrow.test'] },
  { source: 'r.a.example.com', mirrors: ['host.test', 'spare.test/copy'] },
  { source: 'r.a.example.com/team', mirrors: ['team.test/all'] },
];

test.each([
  ['b.example.com/app:1', ['wide.test/app:1']],
  ['q.a.example.com/app:1', ['narrow.test/app:1']],
  ['r.a.example.com/teamwork:1', ['host.test/teamwork:1', 'spare.test/copy/teamwork:1']],
  ['r.a.example.com/team/app:1', ['team.test/all/app:1']],
  ['example.org/app:1', []],
])('%s is looked for in the mirrors of its closest source, and then at home', (image, mirrors) => {
  expect(locationsOf(image, { registryOverrides: [], imageContentSources })).toEqual([...mirrors, image]);
});

test('an image for a component that the release lacks is found out', () => {
  const chosen = { etcd: 'a/b', hypershift: 'a/b', hyperkube: 'a/b', constructor: 'a/b' };
  expect(strayImages(resolveRelease('kubernetes:1.34.3'), chosen)).toEqual(['hyperkube', 'constructor']);
});
