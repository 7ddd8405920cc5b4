import * as z from 'zod';
import { nestingProblem } from '../kube/json.ts';

const jsonObject = z.record(z.string(), z.unknown());

const credentials = z.object({
  auth: z.string().optional(),
  username: z.string().optional(),
  password: z.string().optional(),
  identitytoken: z.string().optional(),
  registrytoken: z.string().optional(),
});

const shape = '{"auths": {"REGISTRY": {"auth": "BASE64 OF USER:PASSWORD"}}}';

/** Says what is wrong with a Docker config file, to follow its name. The answer never quotes the content. */
export function pullSecretProblem(text: string): string | undefined {
  if (text.trim() === '') return `is empty; it should look like ${shape}`;
  const tooDeep = nestingProblem(text);
  if (tooDeep) return tooDeep;
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    return `is not valid JSON${whereIn(text, error)}; it should look like ${shape}`;
  }
  const { data: config } = z.looseObject({ auths: jsonObject }).safeParse(json);
  if (!config) return `has no "auths" object; it should look like ${shape}`;

  for (const [index, entry] of Object.values(config.auths).entries()) {
    const problem = entryProblem(entry);
    // By position, because a misplaced credential could be the key.
    if (problem) return `has an entry in "auths" (number ${index + 1}) ${problem}`;
  }
  return undefined;
}

function entryProblem(entry: unknown): string | undefined {
  const { data } = credentials.safeParse(entry);
  if (!data) return `that is not an object of strings; it should look like ${shape}`;
  if (data.auth) {
    // Like the kubelet, accept base64 with line breaks or without padding.
    const isBase64 = /^[A-Za-z0-9+/\r\n]+(?:={1,2}[\r\n]*)?$/.test(data.auth);
    const isPair = isBase64 && Buffer.from(data.auth, 'base64').includes(':');
    return isPair ? undefined : 'whose "auth" is not USER:PASSWORD in base64';
  }
  if ((data.username && data.password) || data.identitytoken || data.registrytoken) return undefined;
  if (data.username) return 'with a "username" but no "password"';
  if (data.password) return 'with a "password" but no "username"';
  return 'without credentials; nodes cannot use a credential helper, so give it an "auth" or remove it';
}

/** Only the line, because the parser's own message may quote the text. */
function whereIn(text: string, error: unknown): string {
  const [, position] = /JSON at position (\d+)/.exec(String(error)) ?? [];
  return position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
}
