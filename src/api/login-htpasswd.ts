import { cleanText } from '../kube/text-file.ts';
import { userNameProblem } from './login-names.ts';

// Each step doubles the work that an anonymous request can cause. This is about a second.
const maxBcryptCost = 14;

const formats = {
  bcrypt: /^\$2[aby]\$(\d\d)\$[./A-Za-z0-9]{53}$/,
  apr1: /^\$apr1\$[^$\s]{0,8}\$[./A-Za-z0-9]{22}$/,
  sha1: /^\{SHA\}[+/A-Za-z0-9]{27}=$/,
};

function hashProblem(hash: string): string | undefined {
  if (!Object.values(formats).some((format) => format.test(hash)))
    return 'the hash is not bcrypt, apr1 or SHA-1. Make it with htpasswd -B';
  const cost = Number(formats.bcrypt.exec(hash)?.[1] ?? maxBcryptCost);
  return cost < 4 || cost > maxBcryptCost ? `the bcrypt cost must be from 4 to ${maxBcryptCost}` : undefined;
}

/** Hashes by user name. An error gives the line's number and never its text, which may be a password. */
export function parseHtpasswd(text: string): Map<string, string> {
  const users = new Map<string, string>();
  for (const [index, written] of cleanText(text).split('\n').entries()) {
    const line = written.trim();
    if (line === '' || line.startsWith('#')) continue;
    const [name = '', hash] = line.split(':');
    const nameProblem = users.has(name) ? 'is on an earlier line too' : userNameProblem(name);
    const problem =
      hash === undefined
        ? 'it is not USER:HASH'
        : nameProblem
          ? `the name ${nameProblem}`
          : hashProblem(hash);
    if (problem) throw new Error(`line ${index + 1}: ${problem}`);
    users.set(name, hash ?? '');
  }
  return users;
}
