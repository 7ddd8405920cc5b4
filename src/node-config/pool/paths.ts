import { dirname, normalize } from 'node:path/posix';
import { hostsFolder } from '../registry-mirrors.ts';
import {
  containerdConfigFile,
  containerdDropIns,
  kubeletFiles,
  ownFolder,
  scriptFolder,
  unitDropIns,
  unitFolder,
} from '../paths.ts';

const { dropIns, ...kubeletsOwn } = kubeletFiles;
const instead = new Map([
  [kubeletFiles.config, ' Use a KubeletConfig.'],
  [kubeletFiles.pullSecret, " Change the cluster's pull secret."],
]);
const reserved = [...Object.values(kubeletsOwn), containerdConfigFile, ownFolder, scriptFolder];
const folders = [
  dropIns,
  hostsFolder,
  unitFolder,
  containerdDropIns,
  '/etc/zincati/config.d',
  '/etc/sysctl.d',
  '/etc/modules-load.d',
];
const readOnly = ['/usr', '/bin', '/sbin', '/lib', '/lib64'];

function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

export function foldersOf(paths: string[]): Set<string> {
  const found = new Set(['/']);
  for (const path of paths)
    for (let folder = dirname(path); !found.has(folder); folder = dirname(folder)) found.add(folder);
  return found;
}

export const ownDropIns = Object.values(unitDropIns);

export function isOwnUnit(name: string): boolean {
  return /^(kubelet|containerd|hypershift-.*)\.service$/.test(name);
}

/** Why a pool cannot have a file here. */
export function pathProblem(path: string): string | undefined {
  if (!path.startsWith('/') || path.endsWith('/') || normalize(path) !== path || /\p{Cc}/u.test(path))
    return 'must be an absolute path to a file, without "..", "//" or control characters';
  if (readOnly.some((folder) => isWithin(path, folder)))
    return 'is under /usr, which is read-only on Flatcar and Fedora CoreOS. Use /etc, /opt or /var';
  if ([...reserved, ...folders].some((each) => each.startsWith(`${path}/`)) || folders.includes(path))
    return 'is a folder';
  const [unit = '', dropIn] = isWithin(path, unitFolder) ? path.slice(unitFolder.length + 1).split('/') : [];
  const isUnit = isOwnUnit(unit.replace(/\.d$/, '')) && (dropIn === undefined || ownDropIns.includes(dropIn));
  if (isUnit || reserved.some((each) => isWithin(path, each)))
    return `is written by HyperShift.${instead.get(path) ?? ''}`.replace(/\.$/, '');
  return undefined;
}
