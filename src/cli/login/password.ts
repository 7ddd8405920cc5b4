import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { cleanText, decodeText } from '../../kube/text-file.ts';

const maxInputBytes = 4096;

async function fromStdin(): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > maxInputBytes) throw new Error(`standard input has over ${maxInputBytes} bytes`);
  }
  return cleanText(decodeText(bytes)).replace(/\n+$/, '');
}

async function fromPrompt(): Promise<string> {
  if (!process.stdin.isTTY)
    throw new Error('there is no terminal to ask for the password. Pass --password-stdin');
  // Readline turns the terminal's echo off, and echoes to this instead.
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write('Password: ');
  try {
    return await new Promise((resolve, reject) => {
      lines.once('line', resolve).once('close', () => reject(new Error('interrupted')));
    });
  } finally {
    lines.close();
    process.stderr.write('\n');
  }
}

/** Never from a flag, which other users of the machine could read. */
export async function readPassword(isPiped: boolean): Promise<string> {
  const password = await (isPiped ? fromStdin() : fromPrompt());
  if (!password) throw new Error('the password is empty');
  return password;
}
