import { expect, test, vi } from 'vitest';
import { createProgress, type Output } from './progress.ts';

function capture(terminal: Partial<Output> = {}): Output & { written: string[] } {
  const written: string[] = [];
  return { ...terminal, written, write: (text) => written.push(text) };
}

const hostile = '\x1b[2J\x1b]0;title\x07one\r\ntwo\x9b1A\u202E';

test('a pipe gets one plain line per change', () => {
  const output = capture();
  const progress = createProgress(output);
  progress.show([{ name: 'etcd', done: false, message: hostile }]);
  progress.show([{ name: 'etcd', done: false, message: hostile }]);
  progress.show([{ name: 'etcd', done: true }]);
  progress.close();
  expect(output.written).toEqual(['etcd: one two \n', 'etcd: ready\n']);
});

test('a terminal gets rows that fit it and are redrawn in place', async () => {
  const output = capture({ isTTY: true, columns: 24, rows: 10 });
  const progress = createProgress(output, {});
  const etcd = { name: 'etcd', done: true };
  progress.show([etcd, { name: 'scheduler', done: false, message: `${hostile} and a great deal more` }]);
  await vi.waitFor(() => expect(output.written[0]).toContain(' scheduler   one two …\x1b[K\n'));
  progress.show([etcd, { name: 'scheduler', done: true }]);
  progress.close();
  expect(output.written.at(-1)).toBe('\r\x1b[2A\x1b[?7l✓ etcd\x1b[K\n✓ scheduler\x1b[K\n\x1b[J\x1b[?7h');
});

test('a dumb terminal is treated as a pipe', () => {
  const output = capture({ isTTY: true });
  createProgress(output, { TERM: 'dumb' }).show([{ name: 'etcd', done: false }]);
  expect(output.written).toEqual(['etcd: waiting\n']);
});
