// Not listr2, whose tasks are known at the start and run once. These rows appear as the operator reports
// them, and one that was done can go back to waiting.
import { styleText } from 'node:util';
import { columns, printable } from './terminal.ts';

export interface Step {
  name: string;
  done: boolean;
  message?: string | undefined;
}

export interface Progress {
  show(steps: Step[]): void;
  close(): void;
}

/** The part of a terminal's stream that is used. A pipe has only `write`. */
export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
  rows?: number;
  hasColors?(): boolean;
}

export function createProgress(output: Output, env: NodeJS.ProcessEnv = process.env): Progress {
  return output.isTTY && env['TERM'] !== 'dumb' ? liveTable(output) : plainLines(output);
}

export function describeStep({ name, done, message }: Step): string {
  return printable(`${name}: ${message || (done ? 'ready' : 'waiting')}`);
}

/** Prints a line whenever a step changes. */
function plainLines(output: Output): Progress {
  const shown = new Map<string, string>();
  return {
    show(steps) {
      for (const step of steps) {
        const line = describeStep(step);
        if (shown.get(step.name) !== line) output.write(`${line}\n`);
        shown.set(step.name, line);
      }
    },
    close() {},
  };
}

const spinner = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const frameMs = 100;
// A line that wrapped would throw off the count of lines to move up.
const [wrapOff, wrapOn, eraseToEnd, eraseBelow] = ['\x1b[?7l', '\x1b[?7h', '\x1b[K', '\x1b[J'];

/** Redraws a row per step, in place. */
function liveTable(output: Output): Progress {
  let steps: Step[] = [];
  let height = 0;
  let frame = 0;

  const paint = (colour: 'green' | 'yellow', text: string): string =>
    output.hasColors?.() ? styleText(colour, text) : text;

  const draw = (waiting: string): void => {
    const visible = fitting(steps, (output.rows || 24) - 1);
    const texts = columns(visible.map(({ name, message }) => [name, message ?? '']));
    const lines = visible.map(({ done }, index) => {
      const mark = done ? paint('green', '✓') : paint('yellow', waiting);
      return `${mark} ${shortened(texts[index] ?? '', (output.columns || 80) - 3)}${eraseToEnd}\n`;
    });
    const up = height > 0 ? `\x1b[${height}A` : '';
    output.write(`\r${up}${wrapOff}${lines.join('')}${eraseBelow}${wrapOn}`);
    height = lines.length;
  };

  const timer = setInterval(() => draw(spinner.charAt(++frame % spinner.length)), frameMs);
  return {
    show(latest) {
      steps = latest;
    },
    close() {
      clearInterval(timer);
      draw('·');
    },
  };
}

/** The cursor cannot move above the screen, so a short one shows only what is still awaited. */
function fitting(steps: Step[], height: number): Step[] {
  return steps.length <= height ? steps : steps.filter(({ done }) => !done).slice(0, height);
}

function shortened(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, Math.max(width - 1, 0))}…`;
}
