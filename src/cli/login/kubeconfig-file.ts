// Edits a user's kubeconfig. Fields that we do not know are kept; comments are not, as with kubectl.
import { existsSync } from 'node:fs';
import { mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { parseKubeconfig } from '../../kube/config/schema.ts';
import { errorCode } from '../../kube/errors.ts';
import { isRecord } from '../../kube/json.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { parseYaml, toYaml } from '../../kube/yaml.ts';
import type { Target } from './oauth-client.ts';

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
const entriesOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

/** The files that kubectl reads, of which the first wins. If none exists, the one to make. */
export function kubeconfigFiles(given: string | undefined): [string, ...string[]] {
  const listed = given ? [given] : (process.env['KUBECONFIG']?.split(delimiter).filter(Boolean) ?? []);
  const [first = listed[0] ?? join(homedir(), '.kube', 'config'), ...rest] = listed.filter((each) =>
    existsSync(each),
  );
  return [first, ...rest];
}

export async function readKubeconfig(path: string): Promise<Fields> {
  if (!existsSync(path)) return {};
  const text = await readTextFile(path);
  // A file that is something else must not be overwritten.
  parseKubeconfig(text, `kubeconfig ${path}`);
  return fieldsOf(parseYaml(text));
}

/** Takes kubectl's lock, and replaces the file in one step. `edit` returns undefined to leave it as it is. */
export async function editKubeconfig(
  path: string,
  edit: (config: Fields) => Fields | undefined,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const lock = `${path}.lock`;
  await writeFile(lock, '', { flag: 'wx' }).catch((error: unknown) => {
    if (errorCode(error) !== 'EEXIST') throw error;
    throw new Error(`another program is writing ${path}. If none is, remove ${lock}`);
  });
  const file = await realpath(path).catch(() => path);
  const draft = `${file}.${process.pid}`;
  try {
    const edited = edit(await readKubeconfig(path));
    if (!edited) return;
    await writeFile(draft, toYaml(edited), { flag: 'wx', mode: 0o600 });
    await rename(draft, file);
  } finally {
    await Promise.all([draft, lock].map((each) => rm(each, { force: true })));
  }
}

function withEntry(
  config: Fields,
  kind: 'cluster' | 'user' | 'context',
  name: string,
  fields: Fields,
): Fields {
  const entries = entriesOf(config[`${kind}s`]);
  const old = entries.find((entry) => entry['name'] === name);
  const entry = { ...old, name, [kind]: { ...fieldsOf(old?.[kind]), ...fields } };
  return { [`${kind}s`]: old ? entries.map((each) => (each === old ? entry : each)) : [...entries, entry] };
}

export function contextName(user: string, { server }: Target): string {
  return `${user}@${new URL(server).host}`;
}

export function withLogin(
  config: Fields,
  target: Target,
  name: string,
  token: string,
  isCurrent: boolean,
): Fields {
  const { server, ca, tlsServerName, proxyUrl } = target;
  const cluster = `hypershift:${new URL(server).host}`;
  return {
    apiVersion: 'v1',
    kind: 'Config',
    ...config,
    ...withEntry(config, 'cluster', cluster, {
      server,
      // kubectl refuses an entry that has both forms.
      'certificate-authority': undefined,
      'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
      ...(tlsServerName && { 'tls-server-name': tlsServerName }),
      ...(proxyUrl && { 'proxy-url': proxyUrl }),
    }),
    ...withEntry(config, 'user', name, { token }),
    ...withEntry(config, 'context', name, { cluster, user: name }),
    ...(isCurrent && { 'current-context': name }),
  };
}

/** Undefined if no user has this token. */
export function withoutToken(config: Fields, token: string): Fields | undefined {
  const users = entriesOf(config['users']);
  const holds = (entry: Fields): boolean => fieldsOf(entry['user'])['token'] === token;
  if (!users.some(holds)) return undefined;
  const cleared = (entry: Fields): Fields => ({
    ...entry,
    user: { ...fieldsOf(entry['user']), token: undefined },
  });
  return { ...config, users: users.map((entry) => (holds(entry) ? cleared(entry) : entry)) };
}
