// Under sudo, the sandbox's home is usually root's own, which the person who called cannot enter. They get the
// kubeconfig and the commands in a folder of theirs. It is written with their rights, so no link in it can mislead root.
import { spawnSync } from 'node:child_process';
import { existsSync, lchownSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathIn } from './layout.ts';
import { run, systemPath } from './linux/run.ts';
import { homeFolder } from './tools/folders.ts';

interface Caller {
  uid: number;
  gid: number;
  folder: string;
}

export function handOverFolder(home: string = homedir()): string {
  return join(home, '.kube', 'hypershift-sandbox');
}

async function sudoCaller(): Promise<Caller | undefined> {
  const [uid, gid] = [Number(process.env.SUDO_UID), Number(process.env.SUDO_GID)];
  if (!(uid > 0 && gid >= 0)) return undefined;
  const home = (await run(['getent', 'passwd', String(uid)]).catch(() => '')).split(':')[5];
  return home ? { uid, gid, folder: handOverFolder(home) } : undefined;
}

function asCaller({ uid, gid, folder }: Caller, script: string, input: string | Buffer): void {
  const options = { uid, gid, cwd: '/', env: { PATH: systemPath }, input, encoding: 'utf8' } as const;
  const { status, stderr, error } = spawnSync('sh', ['-ec', `umask 077; ${script}`, 'sh', folder], options);
  if (status !== 0) throw new Error(`cannot write to ${folder}: ${stderr?.trim() || error?.message}`);
}

/** Returns the path of the caller's kubeconfig, or undefined without sudo. */
export async function handOver(home: string, kubectl: string): Promise<string | undefined> {
  const caller = await sudoCaller();
  if (!caller) return undefined;
  lchownSync(pathIn(home, 'kubeconfig'), caller.uid, caller.gid);
  // They can enter a home that they chose, and the one folder must not pass from sandbox to sandbox.
  if (home !== homeFolder({ ...process.env, HYPERSHIFT_HOME: undefined })) return pathIn(home, 'kubeconfig');
  asCaller(caller, 'mkdir -p "$1/bin"; cat > "$1/kubeconfig"', readFileSync(pathIn(home, 'kubeconfig')));
  for (const [name, file] of Object.entries({ kubectl, hypershift: pathIn(home, 'bin', 'hypershift') }))
    asCaller(caller, `cd "$1/bin"; rm -f ${name}; cat > ${name}; chmod +x ${name}`, readFileSync(file));
  return join(caller.folder, 'kubeconfig');
}

/** If the folder is this sandbox's. */
export async function takeBack(home: string): Promise<void> {
  const caller = await sudoCaller();
  if (!caller || !existsSync(pathIn(home, 'kubeconfig'))) return;
  const removal =
    'if cmp -s - "$1/kubeconfig"; then rm -f "$1/kubeconfig" "$1/bin/kubectl" "$1/bin/hypershift"; rmdir "$1/bin" "$1" || :; fi';
  asCaller(caller, removal, readFileSync(pathIn(home, 'kubeconfig')));
}
