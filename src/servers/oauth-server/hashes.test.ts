import { hashSync } from 'bcryptjs';
import { expect, test } from 'vitest';
import { parseHtpasswd } from '../../api/login-htpasswd.ts';
import { matchesHash } from './hashes.ts';

test.each([
  // Made by `openssl passwd -apr1`.
  ['secret', '$apr1$r31abcde$SZEN.U5sWGGNcv9YsUrqI.'],
  ['pässwörd with more than 16 bytes', '$apr1$x$1yz1tZc.V6QaslMMRNC70.'],
  ['a', '$apr1$Zq/.9876$SpdrIqQhGCmOOg551URZh1'],
  ['password', '{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g='],
  ['secret', hashSync('secret', 4).replace('$2b$', '$$2y$$')],
])('only %s matches its hash', (password, hash) => {
  const stored = parseHtpasswd(`ann:${hash}`).get('ann');
  expect([password, `${password}x`, hash].map((each) => matchesHash(each, stored))).toEqual([
    true,
    false,
    false,
  ]);
});
