// No message here may quote the file.
import type { ExternalDNSProvider } from '../../install/external-dns-providers.ts';
import { isRecord, parseJson } from '../../kube/json.ts';
import { readTextFile } from '../../kube/text-file.ts';

const maxBytes = 64 * 1024;

export async function readCredentials(path: string, provider: ExternalDNSProvider): Promise<string> {
  const text = await readTextFile(path, maxBytes);
  const problem = text.trim() === '' ? 'is empty' : problemFor[provider](text);
  if (problem) throw new Error(`${path} ${problem}`);
  return text;
}

/** The project that a Google service account's key belongs to. */
export function projectOf(credentials = ''): string | undefined {
  return jsonField(credentials, 'project_id');
}

const problemFor: Record<ExternalDNSProvider, (text: string) => string | undefined> = {
  aws: profileProblem,
  azure: (text) => jsonProblem(text, ['subscriptionId', 'resourceGroup'], "external-dns's azure.json"),
  google: (text) => jsonProblem(text, ['type'], "a service account's key file"),
};

function profileProblem(text: string): string | undefined {
  if (!/^[ \t]*\[[ \t]*default[ \t]*\]/m.test(text))
    return 'has no [default] profile. Give a file in the format of ~/.aws/credentials';
  // A key that was pasted from a web page may have brought a no-break space along.
  const index = text.split('\n').findIndex((line) => /^\s*aws_[^#;]*[^\t -~]/i.test(line));
  return index < 0
    ? undefined
    : `has a character that is not ASCII in line ${index + 1}. Type that line again`;
}

function jsonProblem(text: string, required: string[], expected: string): string | undefined {
  if (!isRecord(parseJson(text))) return `is not a JSON object. Give ${expected}`;
  const missing = required.find((name) => !jsonField(text, name));
  return missing && `has no "${missing}". Give ${expected}`;
}

/** Ignores the case of keys, as Go does. */
function jsonField(text: string, name: string): string | undefined {
  const parsed = parseJson(text);
  const entries = isRecord(parsed) ? Object.entries(parsed) : [];
  const value = entries.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
  return typeof value === 'string' && value !== '' ? value : undefined;
}
