import fc from 'fast-check';
import { expect, test } from 'vitest';
import { damagedText, damagedValue, forAll, nestedLists, refusalOf } from '../../../test/support/properties.ts';
import { parseInlineKubeconfig, renderKubeconfig } from '../kubeconfig.ts';
import { parseYaml } from '../yaml.ts';

const pem = (body) => `-----BEGIN X-----\n${body}\n-----END X-----\n`;
const entry = { name: 'main', server: 'https://api.example:6443', ca: pem('ca'), cert: pem('cert'), key: pem('s3cret'), token: 's3cret' };
const valid = renderKubeconfig([entry]);

test('a kubeconfig gives back the credentials that it was written with', () => {
  const entries = fc.record({
    name: fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('yes', '007', 'null', '1e3', '<<')),
    token: fc.stringMatching(/^[!-~]{1,20}$/),
    key: fc.base64String().map(pem),
  });
  return forAll(entries, (fields) => {
    const { name: _, ...connection } = { ...entry, ...fields };
    expect(parseInlineKubeconfig(renderKubeconfig([{ ...entry, ...fields }]))).toMatchObject(connection);
  }, 50);
});

test('a damaged kubeconfig is read, or refused without its token or key', () => {
  const values = damagedValue(parseYaml(valid)).map((value) => JSON.stringify(value));
  return forAll(fc.oneof(values, damagedText(valid)), async (text) => {
    const message = await refusalOf(() => parseInlineKubeconfig(text));
    expect(message ?? 'kubeconfig: ').toMatch(/^kubeconfig: (?!.*(s3cret|LS0tLS1))/s);
  }, 120);
});

test('a kubeconfig that is nested too deeply is refused', () => {
  expect(() => parseInlineKubeconfig(`${valid}preferences: ${nestedLists(50_000)}`)).toThrow('nested more than');
});

test('a megabyte of certificates that never end is refused', () => {
  const text = renderKubeconfig([{ ...entry, ca: '-----BEGIN '.repeat(100_000) }]);
  expect(() => parseInlineKubeconfig(text)).toThrow('is not base64-encoded PEM text');
});
