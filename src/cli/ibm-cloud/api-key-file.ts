import * as z from 'zod';
import { parseJson } from '../../kube/json.ts';
import { readFlagFile } from '../create/flag-file.ts';

const flag = '--api-key-file';

/** The console and `ibmcloud iam api-key-create --file` both save this. */
const saved = z.object({ apikey: z.string().trim() });

export async function readApiKey(file: string): Promise<string> {
  const text = (await readFlagFile(flag, file)).trim();
  const key = text.startsWith('{') ? saved.safeParse(parseJson(text)).data?.apikey : text;
  if (key && /^[\w-]+$/.test(key)) return key;
  throw new Error(`${flag}: ${file} holds neither an API key alone nor JSON with the field "apikey"`);
}
