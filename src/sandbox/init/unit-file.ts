// The syntax of systemd.syntax(7) and of systemd.service(5)'s command lines. No maintained parser is published.

export interface Setting {
  /** `Section.Key` */
  name: string;
  value: string;
}

export function parseUnitFile(text: string): Setting[] {
  const lines = text
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter((line) => !/^[#;]/.test(line))
    .join('\n')
    .replaceAll(/(?<!\\)((?:\\\\)*)\\(?:\n|$)/g, '$1 ')
    .split('\n');
  const settings: Setting[] = [];
  let section = '';
  for (const line of lines) {
    section = /^\[(.+)\]$/.exec(line)?.[1] ?? section;
    const [, key, value = ''] = /^([\w-]+)\s*=(.*)$/.exec(line) ?? [];
    if (key) settings.push({ name: `${section}.${key}`, value: value.trim() });
  }
  return settings;
}

/** The values of a setting that may be repeated. An empty one forgets those before it. */
export function valuesOf(settings: Setting[], name: string): string[] {
  const values = settings.filter((setting) => setting.name === name).map(({ value }) => value);
  return values.slice(values.lastIndexOf('') + 1);
}

const escapes: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  s: ' ',
  t: '\t',
  v: '\v',
};

/** Splits at white space outside quotes, removing the quotes and resolving C escapes. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (const [token] of text.matchAll(/\\(?:x[\da-f]{2}|[0-7]{3}|.)|./gis)) {
    if (token === quote) {
      quote = undefined;
    } else if (!quote && (token === '"' || token === "'")) {
      quote = token;
      word ??= '';
    } else if (!quote && /^\s$/.test(token)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else {
      word = (word ?? '') + (token.length > 1 ? unescape(token.slice(1)) : token);
    }
  }
  if (quote) throw new Error(`a ${quote} is never closed`);
  return word === undefined ? words : [...words, word];
}

function unescape(sequence: string): string {
  if (sequence.length === 1) return escapes[sequence] ?? sequence;
  const isHex = /^x/i.test(sequence);
  return String.fromCodePoint(Number.parseInt(isHex ? sequence.slice(1) : sequence, isHex ? 16 : 8));
}

/** `$NAME` alone becomes zero or more words, `${NAME}` becomes text within its word, and `$$` a dollar sign. */
export function expandVariables(words: string[], env: Record<string, string>): string[] {
  return words.flatMap((word) => {
    const alone = /^\$(\w+)$/.exec(word)?.[1];
    if (alone) return splitWords(env[alone] ?? '');
    return word.replaceAll(/\$(?:\$|\{(\w+)\})/g, (_, name?: string) => (name ? (env[name] ?? '') : '$'));
  });
}

/** `NAME=value` words as a record. Later ones win. */
export function parseAssignments(words: string[]): Record<string, string> {
  const pairs = words.flatMap((word): [string, string][] => {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    return name ? [[name, value]] : [];
  });
  return Object.fromEntries(pairs);
}
