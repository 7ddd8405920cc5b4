// The yaml package's defaults disagree with Kubernetes in both directions, so nothing else parses with it.
import {
  Composer,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  Scalar,
  stringify,
  visit,
  type CST,
  type Document,
  type Tags,
} from 'yaml';
import { maxNesting } from './json.ts';
import { cleanText } from './text-file.ts';
import { expansionProblem, tooDeep } from './yaml-expansion.ts';

/** Says where and what kind of fault, and never quotes the text, which may hold keys. */
class YamlError extends Error {
  override readonly name = 'YamlError';
}

interface Fault {
  code: string;
  pos: readonly [offset: number, ...number[]];
}

const faults: Record<string, string> = {
  BAD_INDENT: 'bad indentation or an unclosed bracket',
  BAD_DQ_ESCAPE: 'a bad backslash escape inside double quotes',
  BLOCK_AS_IMPLICIT_KEY: 'bad indentation, or a value with ": " that needs quotes',
  DUPLICATE_KEY: 'a key appears twice',
  MISSING_CHAR: 'a quote, colon, comma or bracket is missing',
  MULTILINE_IMPLICIT_KEY: 'a line is not of the form "key: value"',
  TAB_AS_INDENT: 'indented with a tab; use spaces',
};

/** Kubernetes reads YAML 1.1 (0644 is octal, yes is true), but dates, 12:30 and "e5" stay strings. */
function kubernetesTags(tags: Tags): Tags {
  return tags.flatMap((tag): Tags => {
    if (typeof tag === 'string') return [tag];
    if (tag.tag.endsWith(':timestamp') || tag.format === 'TIME') return [];
    // It ignores !!omap and !!set, for which JSON has no form.
    if (tag.collection && !tag.default) return [];
    if (tag.collection || !tag.test || !tag.tag.endsWith(':float')) return [tag];
    return [{ ...tag, test: new RegExp(`^(?=[-+]?\\.?\\d|[-+]?\\.[iInN])${tag.test.source}`) }];
  });
}

/** What copying from a web page leaves behind. The parser's own words for these mislead. */
function pasteFault(line: string): string | undefined {
  if (line.startsWith('```')) return 'a Markdown fence (```); remove it';
  return line.includes('\u00a0') ? 'a no-break space; replace it with a plain one' : undefined;
}

// The parser's own check compares every pair of keys, which takes minutes for a megabyte of them.
function repeatedKey(document: Document.Parsed): Fault | undefined {
  let fault: Fault | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) fault ??= { code: 'DUPLICATE_KEY', pos: key.range ?? [0] };
        seen.add(key.value);
      }
    },
  });
  return fault;
}

function valueOf(document: Document.Parsed, text: string, lines: LineCounter): unknown {
  const error = document.errors[0] ?? repeatedKey(document);
  if (error) {
    const { line, col } = lines.linePos(error.pos[0]);
    const fault =
      pasteFault(text.split('\n')[line - 1] ?? '') ??
      faults[error.code] ??
      error.code.toLowerCase().replaceAll('_', ' ');
    throw new YamlError(`invalid YAML at line ${line}, column ${col}: ${fault}`);
  }
  const invalid = (cause: string): Error =>
    new YamlError(`invalid YAML from line ${firstLine(document, lines)}: ${cause}`);
  const problem = expansionProblem(document.contents);
  if (problem) throw invalid(problem);
  try {
    // The library's own count misses aliases of empty lists, and searches the whole document for each alias.
    return document.toJS({ maxAliasCount: -1 });
  } catch {
    throw invalid('an alias (*name) has no anchor or cannot be merged');
  }
}

function firstLine({ contents, range }: Document.Parsed, lines: LineCounter): number {
  return lines.linePos((contents?.range ?? range)[0]).line;
}

export interface YamlDocument {
  value: unknown;
  line: number;
  /** The line of a field or, if it is absent, of the nearest one that would hold it. */
  lineOf: (path: readonly PropertyKey[]) => number;
}

function lineAt(document: Document.Parsed, path: readonly PropertyKey[], lines: LineCounter): number {
  let node: unknown = document.contents;
  let line = firstLine(document, lines);
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start) && start.range) line = lines.linePos(start.range[0]).line;
  }
  return line;
}

/** One document takes the thread for a few microseconds per token. */
export const sharedThreadTokens = 500_000;

function* syntaxOf(text: string, lines: LineCounter, maxTokens: number): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++count > maxTokens)
      throw new YamlError(
        `the document at line ${lines.lineStarts.length} has over ${maxTokens} YAML tokens. Split it`,
      );
    for (const token of parser.next(lexeme)) {
      count = 0;
      yield token;
    }
    // Before the parser unwinds them, which it does by recursion. Its stack also holds the document and a scalar.
    if (parser.stack.length > maxNesting + 2)
      throw new YamlError(`invalid YAML at line ${lines.lineStarts.length}: ${tooDeep}`);
  }
  yield* parser.end();
}

/** Parses a document at a time, and gives the line that each starts on. Empty documents are left out. */
export function* yamlDocuments(text: string, maxTokens: number = Infinity): Generator<YamlDocument> {
  const clean = cleanText(text);
  const lines = new LineCounter();
  const composer = new Composer({
    version: '1.1',
    customTags: kubernetesTags,
    uniqueKeys: false,
    logLevel: 'silent',
  });
  for (const document of composer.compose(syntaxOf(clean, lines, maxTokens))) {
    const value = valueOf(document, clean, lines);
    if (value !== null)
      yield { value, line: firstLine(document, lines), lineOf: (path) => lineAt(document, path, lines) };
  }
}

export function parseYamlDocuments(text: string): unknown[] {
  return Array.from(yamlDocuments(text), ({ value }) => value);
}

/** Returns undefined for a text with no document. */
export function parseYaml(text: string): unknown {
  const documents = parseYamlDocuments(text);
  if (documents.length > 1) throw new YamlError(`expected one YAML document, found ${documents.length}`);
  return documents[0];
}

// The library writes blank lines as a block, which loses their spaces.
function quoteBlankText(_: unknown, value: unknown): unknown {
  if (typeof value !== 'string' || value.trim() !== '') return value;
  return Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE });
}

export function toYaml(value: unknown): string {
  return stringify(value, quoteBlankText, {
    compat: 'yaml-1.1',
    aliasDuplicateObjects: false,
    doubleQuotedAsJSON: true,
    lineWidth: 0,
  });
}

export function toYamlDocuments(values: readonly unknown[]): string {
  return values.map((value) => toYaml(value)).join('---\n');
}
