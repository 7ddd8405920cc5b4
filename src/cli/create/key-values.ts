// Flags whose values are written key=value.
import { keyProblem } from '../../api/syntax.ts';

export function split(flag: string, text: string): [key: string, value: string] {
  const equals = text.indexOf('=');
  if (equals < 0) throw new Error(`${flag}: ${JSON.stringify(text)} is not of the form key=value`);
  return [text.slice(0, equals), text.slice(equals + 1)];
}

/** Labels or annotations. */
export function pairs(flag: string, texts: string[] | undefined): Record<string, string> | undefined {
  const entries = texts?.map((text) => split(flag, text));
  const problem = entries?.map(([key]) => keyProblem(key)).find(Boolean);
  if (problem) throw new Error(`${flag}: ${problem}`);
  return entries && Object.fromEntries(entries);
}

const tolerationFields = ['key', 'operator', 'value', 'effect', 'tolerationSeconds'];
const tolerationWords = ['Equal', 'Exists', 'NoSchedule', 'PreferNoSchedule', 'NoExecute'];

/** As upstream reads it: the names of fields, operators and effects may be in any case. The schema judges the rest. */
export function toleration(text: string): Record<string, string | number> {
  const flag = '--toleration';
  const fields: Record<string, string | number> = {};
  for (const [name, value] of text.split(',').map((part) => split(flag, part.trim()))) {
    const field = spelling(name, tolerationFields);
    if (!field)
      throw new Error(`${flag}: ${JSON.stringify(name)} is not one of ${tolerationFields.join(', ')}`);
    if (field in fields)
      throw new Error(`${flag}: ${field} is given twice. Repeat the flag for each toleration`);
    if (field === 'key' || field === 'value') fields[field] = value;
    else if (field !== 'tolerationSeconds') fields[field] = spelling(value, tolerationWords) ?? value;
    else if (/^-?\d{1,9}$/.test(value)) fields[field] = Number(value);
    else throw new Error(`${flag}: tolerationSeconds must be a whole number, not ${JSON.stringify(value)}`);
  }
  return fields;
}

function spelling(word: string, known: string[]): string | undefined {
  return known.find((each) => each.toLowerCase() === word.toLowerCase());
}
