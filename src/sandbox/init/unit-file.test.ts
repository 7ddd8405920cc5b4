import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandVariables, parseAssignments, parseUnitFile, splitWords, valuesOf } from './unit-file.ts';

test('settings are read by section, past comments, CRLF and continued lines', () => {
  const text = [
    '# a',
    '[Unit]',
    '; b',
    ' After = one \\',
    '# within',
    'two',
    '[Service]',
    'Environment=A=\\\\',
    'Type=x',
  ];
  expect(parseUnitFile(text.join('\r\n'))).toEqual([
    { name: 'Unit.After', value: 'one  two' },
    { name: 'Service.Environment', value: 'A=\\\\' },
    { name: 'Service.Type', value: 'x' },
  ]);
});

test('an empty value forgets those before it', () => {
  const settings = parseUnitFile('[Service]\nExecStart=old\nExecStart=\nExecStart=new\nExecStart=newer');
  expect(valuesOf(settings, 'Service.ExecStart')).toEqual(['new', 'newer']);
});

test.each([
  ['a  b\tc ', ['a', 'b', 'c']],
  [`sh -c 'echo "hi there"' ""`, ['sh', '-c', 'echo "hi there"', '']],
  ['--name="a b"c', ['--name=a bc']],
  [String.raw`a\sb "\"\n" \x41\101 \;`, ['a b', '"\n', 'AA', ';']],
])('%s splits into words', (text, words) => {
  expect(splitWords(text)).toEqual(words);
});

test('any words survive being quoted', () => {
  const quote = (word: string): string => `"${word.replaceAll(/["\\]/g, '\\$&')}"`;
  const property = fc.property(fc.array(fc.string({ unit: 'grapheme' })), (words) => {
    expect(splitWords(words.map(quote).join(' '))).toEqual(words);
  });
  fc.assert(property, { seed: 1 });
});

test('a quote that is never closed is an error', () => {
  expect(() => splitWords('echo "oops')).toThrow('never closed');
});

test('a bare variable is split into words, and one in braces is not', () => {
  const env = parseAssignments(splitWords(`A=old "A=one 'two too'" not-an-assignment`));
  expect(expandVariables(['$A', '${A}!', '$UNSET', '${UNSET}', '$$A', 'x$A'], env)).toEqual([
    'one',
    'two too',
    "one 'two too'!",
    '',
    '$A',
    'x$A',
  ]);
});
