// Options such as from="10.0.0.0/8" may come first, as sshd(8) allows.
const publicKey = /(^|\s)(ssh|ecdsa|sk)-[\w@.-]+ +AAAA[A-Za-z0-9+/]+={0,3}(\s|$)/;
const maxKeyLength = 8192;

/** The keys in an authorized_keys file. */
export function sshKeysIn(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(isKeyLine);
}

function isKeyLine(line: string): boolean {
  return line !== '' && !line.startsWith('#');
}

export function isSshKey(line: string): boolean {
  return line.length <= maxKeyLength && !/[^\P{Cc}\t]/u.test(line) && publicKey.test(line);
}

/** What is wrong with such a file, as the end of a sentence. */
export function sshKeysProblem(text = ''): string | undefined {
  if (text.includes('PRIVATE KEY'))
    return 'holds a private key. Give the public one, whose file ends in .pub.';
  if (text.length > 8 * maxKeyLength) return 'is larger than 64 KiB.';
  const bad = text.split('\n').findIndex((line) => isKeyLine(line.trim()) && !isSshKey(line.trim()));
  return bad < 0 ? undefined : `has no OpenSSH public key, such as "ssh-ed25519 AAAA…", on line ${bad + 1}.`;
}
