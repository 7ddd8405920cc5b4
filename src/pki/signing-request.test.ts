import { expect, test } from 'vitest';
import { signingRequest } from '../../test/support/signing-request.ts';
import { readSigningRequest } from './signing-request.ts';

const names = [
  { type: 'dns', value: 'a' },
  { type: 'ip', value: '10.0.0.1' },
];

test("a request's subject and names are read", async () => {
  expect(await readSigningRequest(await signingRequest('a', names))).toEqual({
    commonNames: ['system:node:a'],
    groups: ['system:nodes'],
    names,
  });
});

test('text, two requests in one, and a request altered after signing are not read', async () => {
  const pem = await signingRequest('a', names);
  const der = Buffer.from(pem.replaceAll(/-----.*-----/g, ''), 'base64');
  der.write('system:node:b', der.indexOf('system:node:a'));
  const altered = `-----BEGIN CERTIFICATE REQUEST-----\n${der.toString('base64')}\n-----END CERTIFICATE REQUEST-----\n`;
  for (const bad of ['', 'text', pem + pem, altered]) expect(await readSigningRequest(bad)).toBeUndefined();
});
