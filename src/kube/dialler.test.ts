import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { listen } from '../../test/support/loopback.ts';
import { Dialler } from './dialler.ts';

// `refusal` only compares addresses, so these tests send nothing to them.
test.each([
  ['127.8.0.1', 'loopback'],
  ['::1', 'loopback'],
  ['::ffff:7f00:1', 'loopback'],
  ['169.254.10.10', 'link-local'],
  ['::ffff:169.254.10.10', 'link-local'],
  ['fe80::1%eth0', 'link-local'],
  ['0.0.0.0', 'unspecified'],
  ['::', 'unspecified'],
])('%s is refused as %s', (address, kind) => {
  expect(new Dialler().refusal(address)).toContain(kind);
});

test('other addresses pass unless denied, and deny wins over allow', () => {
  const dialler = new Dialler({ allow: ['127.0.0.0/8', '10.0.0.0/8'], deny: ['10.1.0.0/16'] });
  for (const address of ['127.0.0.1', '10.2.0.1', '192.0.2.1', '2001:db8::1']) {
    expect(dialler.refusal(address)).toBeUndefined();
  }
  for (const address of ['10.1.0.1', '::ffff:10.1.0.1']) expect(dialler.refusal(address)).toContain('denied');
});

test.each(['10.0.0.0', '010.0.0.0/8', '10.0.0.0/33', 'example/8'])(
  '%s is not accepted as a range',
  (range) => {
    expect(() => new Dialler({ deny: [range] })).toThrow('is not an address range');
  },
);

test('a name is judged by the addresses that it resolves to', async () => {
  const port = await listen(createServer());
  expect(() => new Dialler().connect('127.0.0.1', port)).toThrow('loopback');
  for (const host of ['localhost', '2130706433']) {
    await expect(once(new Dialler().connect(host, port), 'connect')).rejects.toThrow('loopback');
  }
  const allowed = new Dialler({ allow: ['127.0.0.0/8', '::1/128'] }).connect('2130706433', port);
  await once(allowed, 'connect');
  allowed.destroy();
});
