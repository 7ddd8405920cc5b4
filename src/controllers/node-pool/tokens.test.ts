import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeData } from '../../kube/secret-data.ts';
import { readTokens, tokenData } from './token-secret.ts';
import { dueAt, nextTokens } from './tokens.ts';

const hour = 3_600_000;
const at = (now, more) => ({ now, lifetimeMs: 11 * hour, revocation: undefined, ...more });

test('every token works for half a lifetime after it is superseded, and for no more than a whole one', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(12 * hour), { maxLength: 20 }), (pauses) => {
      let [now, tokens] = [0, nextTokens(undefined, at(0))];
      for (const pause of pauses) {
        const [before, due] = [tokens, dueAt(tokens, 11 * hour)];
        tokens = readTokens({ data: tokenData(nextTokens(before, at((now += pause))), []) });
        if (now < due) expect(tokens).toEqual(before);
        if (now < before.current.expires)
          expect([tokens.current, tokens.previous]).toContainEqual(before.current);
        expect(tokens.current.expires - now).toBeGreaterThan(5.5 * hour - 1000);
        expect(tokens.current.expires - now).toBeLessThan(11 * hour + 1000);
        expect(tokens.previous?.expires ?? Infinity).toBeGreaterThan(now);
      }
    }),
    { seed: 1 },
  );
});

test('a revocation keeps nothing, happens once, and is not repeated when its annotation goes', () => {
  const rotated = nextTokens(nextTokens(undefined, at(0)), at(6 * hour));
  const revoked = nextTokens(rotated, at(7 * hour, { revocation: 'now' }));
  expect(revoked.previous).toBeUndefined();
  expect(JSON.stringify(revoked)).not.toMatch(`${rotated.current.bootstrap}`);
  expect(nextTokens(revoked, at(7 * hour, { revocation: 'now' }))).toEqual(revoked);
  expect(nextTokens(revoked, at(7 * hour))).toEqual(revoked);
});

test("the first release's tokens are kept, and get one lifetime", () => {
  const stored = readTokens({ data: encodeData({ token: 'a', 'bootstrap-token': 'b.c' }) });
  expect(nextTokens(stored, at(1000 * hour)).current).toEqual({
    ignition: 'a',
    bootstrap: 'b.c',
    expires: 1011 * hour,
  });
});
