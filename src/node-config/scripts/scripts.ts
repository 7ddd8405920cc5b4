// A node config as a shell script, for hosts without Ignition and for nodes that are running already.
import { basename, dirname } from 'node:path/posix';
import { shellQuote } from '../../kube/shell-quote.ts';
import type { Account, NodeConfig, NodeFile } from '../ignition.ts';
import {
  containerdConfigFile,
  downloadScript,
  kubeletFiles,
  records,
  revisionFile,
  trustScript,
  unitFolder,
} from '../paths.ts';
import { unitFiles, unitStates } from '../records.ts';
import { kubeletIdentity } from './kubelet-identity.ts';
import { library } from './library.ts';

const rebootMarker = '/run/hypershift-reboot';

/** Nothing runs until all of it has been read, so half a download does nothing, and no command can swallow the rest. */
function script(commands: string[], functions = library): string {
  return `#!/bin/sh
set -eu
umask 022

${functions}

main() {
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
${commands.join('\n')}
}

main </dev/null
`;
}

function nameOf(account: Account = { id: 0 }): string {
  return 'id' in account ? String(account.id) : account.name;
}

/** `target` is a shell word. The contents travel as base64, in which the end mark cannot occur. */
function put(file: NodeFile, target = shellQuote(file.path)): string {
  const { contents, compression, mode = 0o644, user, group } = file;
  const owner = shellQuote(`${nameOf(user)}:${nameOf(group)}`);
  const encoded = Buffer.from(contents).toString('base64');
  return `put ${target} ${mode.toString(8)} ${owner} ${compression ? 'gunzip' : 'cat'} <<'END.'\n${encoded}\nEND.`;
}

function fileAt({ files }: NodeConfig, path: string): NodeFile {
  return files.find((file) => file.path === path) ?? { path, contents: '' };
}

function isInstalled(config: NodeConfig): string {
  const revision = fileAt(config, revisionFile).contents.toString().trim();
  return `grep -qsxF ${shellQuote(revision)} ${revisionFile}`;
}

/** Every step can be repeated, and the revision is written last. */
function installation(config: NodeConfig, { sharedKernel = false } = {}): string[] {
  const lists = Object.values(records);
  const staged = (path: string): string => `"$work/${basename(path)}"`;
  const oldAndNew = (path: string): string => `${path} ${staged(path)}`;
  const files = config.files.filter(({ path }) => path !== revisionFile && !lists.includes(path));
  return [
    ...lists.map((path) => put(fileAt(config, path), staged(path))),
    `rm -f ${revisionFile}`,
    `without ${oldAndNew(records.units)} | while read -r verb unit; do`,
    // A unit of the host's, such as sshd, stays as it is.
    `  if [ "$verb" = enable ] && grep -qxF "${unitFolder}/$unit" ${records.files}; then systemctl disable -- "$unit" || true; fi`,
    '  if [ "$verb" = mask ]; then systemctl unmask -- "$unit"; fi',
    'done',
    `without ${oldAndNew(records.files)} | while IFS= read -r path; do restore "$path"; done`,
    `mkdir -p ${dirname(records.files)} && touch ${records.files}`,
    `without ${staged(records.files)} ${records.files} | while IFS= read -r path; do keep_original "$path"; done`,
    ...(sharedKernel ? [] : [`set_kernel_arguments ${oldAndNew(records.kernelArguments)}`]),
    `set_ssh_keys ${oldAndNew(records.sshKeys)}`,
    ...lists.map((path) => put(fileAt(config, path))),
    ...config.directories.map((path) => `mkdir -p ${shellQuote(path)}`),
    ...files.map((file) => put(file)),
    // Before the units, so that after a failed download the old kubelet still starts.
    `[ ! -e ${trustScript} ] || ${trustScript}`,
    'command -v containerd >/dev/null || (load_environment && install_containerd)',
    `(load_environment && ${downloadScript})`,
    ...unitFiles(config.units).map((file) => put(file)),
    // Like Ignition, pass over a unit that this host does not have.
    ...unitStates(config.units).map(([verb, unit]) => `systemctl ${verb} -- ${shellQuote(unit)} || true`),
    `touch ${rebootMarker}`,
    put(fileAt(config, revisionFile)),
    'sync',
  ];
}

/** Makes a node of a host. It joins at its next boot. */
export function installScript(config: NodeConfig): string {
  return script(installation(config));
}

/** Installs a config and reboots. It succeeds only when it is run again after that. */
export function updateScript(config: NodeConfig, host: { sharedKernel: boolean }): string {
  return script([
    `[ -e ${kubeletFiles.config} ] || { echo "this node was not made from a pool's user data" >&2; exit 1; }`,
    `if ${isInstalled(config)} && [ ! -e ${rebootMarker} ]; then exit 0; fi`,
    ...installation(config, host),
    'systemctl reboot',
    'sleep 600',
    'exit 1',
  ]);
}

/** Brings the pull secret and the trust, and disturbs no pod. With `renewal`, the kubelet also gets new certificates. */
export function credentialsScript(config: NodeConfig, renewal?: string): string {
  const runtime = fileAt(config, containerdConfigFile);
  const { pullSecret, clientCA, bootstrapKubeconfig } = kubeletFiles;
  return script(
    [
      `[ -e ${kubeletFiles.config} ] || exit 0`,
      ...[pullSecret, clientCA, bootstrapKubeconfig].map((path) => put(fileAt(config, path))),
      `[ ! -e ${kubeletFiles.kubeconfig} ] || follow_trust`,
      ...(renewal ? [`renew ${shellQuote(renewal)}`] : []),
      // It holds the mirrors' passwords, but also much that belongs to the revision.
      `${isInstalled(config)} || exit 0`,
      put(runtime, '"$work/runtime"'),
      `[ "$(cat "$work/runtime")" != "$(cat ${containerdConfigFile})" ] || exit 0`,
      put(runtime),
      'systemctl try-restart containerd.service',
    ],
    `${library}\n\n${kubeletIdentity}`,
  );
}
