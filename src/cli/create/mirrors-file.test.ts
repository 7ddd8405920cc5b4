import { expect, test } from 'vitest';
import { parseMirrors } from './mirrors-file.ts';

const list = '[{source: a.example/x, mirrors: [b.example/x]}]';

test.each([
  list,
  `imageContentSources: ${list}`,
  `imageDigestSources: ${list}`,
  `{kind: ImageContentSourcePolicy, spec: {repositoryDigestMirrors: ${list}}}`,
  `---\n{kind: ImageDigestMirrorSet, spec: {imageDigestMirrors: ${list}}}\n---\n`,
])('%j is read', (text) => {
  expect(parseMirrors(text)).toEqual([{ source: 'a.example/x', mirrors: ['b.example/x'] }]);
});

test.each([
  ['', 'no source'],
  [`${list}\n---\nsource: a.example\n`, 'at line 3, expected a list'],
  ['- {source: a.example, mirrors: [b.example]}\n- {source: c.example, mirrors: d.example}', 'entry 2'],
])('%j is refused', (text, cause) => {
  expect(() => parseMirrors(text)).toThrow(cause);
});
