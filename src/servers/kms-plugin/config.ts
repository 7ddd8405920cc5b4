import { kmsConfig, type KmsConfig } from '../../api/kms-protocol.ts';
import { readTextFile } from '../../kube/text-file.ts';

/** The file holds API keys, so no error quotes it, as JSON.parse's would. */
export async function readConfig(path: string): Promise<KmsConfig> {
  const text = await readTextFile(path);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new Error(`${path} is not JSON`);
  }
  const { data, error } = kmsConfig.safeParse(json);
  if (!data) {
    const problems = error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
    throw new Error(`${path} is not a KMS plug-in's configuration: ${problems.join('; ')}`);
  }
  // The second would take the first one's socket for a stale one, and data would be wrapped by the wrong key.
  const repeated = data.keys.find(
    (key, index) => data.keys.findIndex(({ socket }) => socket === key.socket) < index,
  );
  if (repeated) throw new Error(`${path} gives the socket ${repeated.socket} to more than one key`);
  return data;
}
