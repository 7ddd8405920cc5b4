import { open } from 'node:fs/promises';

/** A file with secrets in it is for its owner alone, even if it was there before. */
export async function writeOutput(path: string, text: string, isSensitive = false): Promise<void> {
  const file = await open(path, 'w', isSensitive ? 0o600 : 0o666);
  try {
    if (isSensitive && (await file.stat()).isFile()) await file.chmod(0o600);
    await file.writeFile(text);
  } finally {
    await file.close();
  }
}
