import { pullSecretProblem } from '../../api/pull-secret.ts';
import { messageOf } from '../../kube/errors.ts';
import { readTextFile } from '../../kube/text-file.ts';

/** The most that a Secret holds. */
const maxBytes = 1024 * 1024;
const longestLikelyPath = 200;

/** The file's JSON in compact form, so that how it was saved makes no difference. Without a file, no credentials. */
export async function readPullSecret(file: string | undefined): Promise<string> {
  if (file === undefined) return '{"auths":{}}';
  const text = await readTextFile(file, maxBytes).catch((error: unknown) => {
    // The likely slip is to pass the content, which must not end up in a log.
    const cause = looksLikeContent(file)
      ? 'cannot read the file. Give its path, not its content'
      : messageOf(error);
    throw new Error(`--pull-secret: ${cause}`, { cause: error });
  });
  const problem = pullSecretProblem(text);
  if (problem) throw new Error(`--pull-secret: ${file} ${problem}`);
  return JSON.stringify(JSON.parse(text));
}

function looksLikeContent(value: string): boolean {
  const isEncodedJson = /^\s*\{\s*"/.test(Buffer.from(value, 'base64').toString());
  return value.includes('{') || isEncodedJson || value.length > longestLikelyPath;
}
