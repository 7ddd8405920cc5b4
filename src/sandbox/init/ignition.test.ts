import { expect, test } from 'vitest';
import { diagnosis } from './ignition.ts';

test("a failure is explained by Ignition's last complaint, without file contents", () => {
  const retrying =
    'INFO     : GET result: Unauthorized\nINFO     : GET error: refused\nINFO     : GET https://a: attempt #3\n';
  expect(diagnosis(retrying)).toBe('GET error: refused');
  expect(diagnosis(`${retrying}CRITICAL : cannot write data:,secret to /etc/a\n`)).toBe(
    'cannot write data:… to /etc/a',
  );
  expect(diagnosis('INFO     : Ignition 2.14.0\n')).toBeUndefined();
});
