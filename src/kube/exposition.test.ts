import { expect, test } from 'vitest';
import { exposition } from './exposition.ts';

test("a label's value cannot end its series", () => {
  expect(exposition({ name: 'a_total', help: 'A.' }, [[{ release: 'x"} 1\nb\\' }, 2]])).toBe(
    '# HELP a_total A.\n# TYPE a_total counter\na_total{release="x\\"} 1\\nb\\\\"} 2\n',
  );
});
