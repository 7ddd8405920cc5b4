import { stripVTControlCharacters } from 'node:util';

/** One line that cannot move the cursor or reorder text. Status can hold what a hosted cluster's nodes wrote. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replaceAll(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, ' ');
}

function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

export function print(text: string): void {
  process.stdout.write(`${printableLines(text)}\n`);
}

/** For progress, where stdout holds a result. */
export function note(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`warning: ${printable(text)}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`error: ${printableLines(text)}\n`);
}

/** Lines with the cells aligned in columns. */
export function columns(rows: string[][], gap = '   '): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join(gap)
      .trimEnd(),
  );
}

const rawControls = /[\u007f-\u009f\p{Bidi_Control}]/gu;

/** Both formats leave some control characters as they are. In JSON those are escaped here, and in YAML replaced. */
export async function printData(value: unknown, format: 'json' | 'yaml'): Promise<void> {
  if (format === 'json') return printJson(value);
  const { toYaml } = await import('../kube/yaml.ts');
  process.stdout.write(toYaml(value).replaceAll(rawControls, '\uFFFD'));
}

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, undefined, 2).replaceAll(
    rawControls,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  process.stdout.write(`${json}\n`);
}

export function sizeText(bytes: number): string {
  const step = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
  return `${(bytes / 1024 ** step).toFixed(step && 1)} ${['B', 'KiB', 'MiB', 'GiB'][step]}`;
}
