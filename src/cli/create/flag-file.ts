import { messageOf } from '../../kube/errors.ts';
import { readTextFile } from '../../kube/text-file.ts';

/** The most that a Secret or a ConfigMap holds. */
const maxBytes = 1024 * 1024;
const longestLikelyPath = 200;

/** The text of a file that is to be stored in the management cluster. */
export function readFlagFile(flag: string, file: string): Promise<string> {
  return readTextFile(file, maxBytes).catch((error: unknown) => {
    // The likely slip is to pass the content, which must not end up in a log.
    const cause = looksLikeContent(file)
      ? 'cannot read the file. Give its path, not its content'
      : messageOf(error);
    throw new Error(`${flag}: ${cause}`, { cause: error });
  });
}

function looksLikeContent(value: string): boolean {
  const isEncoded = /^\s*(\{\s*"|-----BEGIN)/.test(Buffer.from(value, 'base64').toString());
  // An API key or a secret access key: long, of mixed case, and with no extension.
  const isKey = /^([\w-]{40,}|[\w+][\w+/]{39})$/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value);
  return /[{\n]|-----BEGIN/.test(value) || isKey || isEncoded || value.length > longestLikelyPath;
}
