import { expect, test } from 'vitest';
import { tidyManifests } from './manifest-images.ts';

const head = 'apiVersion: v1\nkind: ConfigMap\n';

test.each([
  ['aliases that expand', `a: &a ${'x'.repeat(200_000)}\nb: [${'*a,'.repeat(90)}]`, 'more than 4 MiB'],
  ['an alias that holds itself', 'a: &a [*a]', 'refers to itself'],
  ['a document that would hold the thread', `a: [${'a,'.repeat(200_000)}]`, 'YAML tokens'],
])('manifests with %s are refused', async (_, body, cause) => {
  await expect(tidyManifests(head + body)).rejects.toThrow(cause);
});
