// The SDK reads this format only from disk, and would run a profile's credential_process.
import { messageOf } from '../kube/errors.ts';
import { cleanText } from '../kube/text-file.ts';

export interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

/** The key of a Secret that holds such a file. */
export const credentialsKey = 'credentials';

/** Throws the end of a sentence that starts with the file's name. It never quotes the file. */
export function parseCredentials(text: string, profile: string = 'default'): Credentials {
  const values = new Map<string, string>();
  let section: string | undefined;
  let isFound = false;
  for (const raw of cleanText(text).split('\n')) {
    const line = raw.replace(/(^|\s)[#;].*/, '').trim();
    const equals = line.indexOf('=');
    if (line.startsWith('[') && line.endsWith(']')) {
      section = line
        .slice(1, -1)
        .trim()
        .replace(/^profile\s+/, '');
      isFound ||= section === profile;
    } else if (section === profile && equals > 0) {
      values.set(line.slice(0, equals).trim().toLowerCase(), line.slice(equals + 1).trim());
    }
  }
  if (!isFound) throw new Error(`has no profile [${profile}]`);
  const read = (key: string): string => {
    const value = values.get(key);
    if (!value) throw new Error(`has no ${key} in its profile [${profile}]`);
    if (!/^[!-~]+$/.test(value))
      throw new Error(`has a space or a character that is not ASCII in its ${key}`);
    // AWS's own CLI would send them as part of the key, and AWS would only say that it is wrong.
    if (/^["']/.test(value)) throw new Error('has a value in quotation marks; remove them');
    return value;
  };
  return {
    accessKeyId: read('aws_access_key_id'),
    secretAccessKey: read('aws_secret_access_key'),
    ...(values.get('aws_session_token') && { sessionToken: read('aws_session_token') }),
  };
}

export function credentialsProblem(text: string): string | undefined {
  try {
    parseCredentials(text);
    return undefined;
  } catch (error) {
    return `${messageOf(error)}.`;
  }
}
