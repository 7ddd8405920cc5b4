import { pullSecretProblem } from '../../api/pull-secret.ts';
import { readFlagFile } from './flag-file.ts';

export const noCredentials = '{"auths":{}}';

/** The file's JSON in compact form, so that how it was saved makes no difference. Without a file, no credentials. */
export async function readPullSecret(file: string | undefined, flag = '--pull-secret'): Promise<string> {
  if (file === undefined) return noCredentials;
  const text = await readFlagFile(flag, file);
  const problem = pullSecretProblem(text);
  if (problem) throw new Error(`${flag}: ${file} ${problem}`);
  return JSON.stringify(JSON.parse(text));
}
