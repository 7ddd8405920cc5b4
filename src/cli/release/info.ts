import { toYaml } from '../../kube/yaml.ts';
import { infoOf } from '../../release/release-info.ts';
import { imageOf, ownComponent, type Release } from '../../release/releases.ts';
import { columns, print, printJson } from '../terminal.ts';
import { accessFrom, loadRelease, type AccessFlags } from './access.ts';

export interface InfoFlags extends AccessFlags {
  output: 'text' | 'json' | 'yaml';
  imageFor?: string;
}

export async function showRelease(name: string, flags: InfoFlags): Promise<void> {
  const release = await loadRelease(name, await accessFrom(flags));
  if (flags.imageFor !== undefined) print(imageOf(release, flags.imageFor));
  else if (flags.output === 'json') printJson(infoOf(release));
  else if (flags.output === 'yaml') process.stdout.write(`---\n${toYaml(infoOf(release))}`);
  else print(describe(release).join('\n'));
}

function describe(release: Release): string[] {
  const { name, digest, version, images, downloads, networkManifests = {}, openShift } = release;
  const members = Object.entries({ [ownComponent]: "(the operator's choice)", ...images });
  return [
    ...columns([
      ['Release:', name],
      ['Digest:', digest ?? '(built in)'],
      ['Kubernetes:', version],
      ...(openShift ? [['OpenShift:', openShift.version]] : []),
      ['Nodes:', Object.keys(downloads).join(', ') || '(none)'],
      ['Networks:', ['Builtin', ...Object.keys(networkManifests)].join(', ')],
    ]),
    '',
    ...columns([['COMPONENT', 'IMAGE'], ...members.toSorted(([a], [b]) => (a < b ? -1 : 1))]),
    ...(openShift?.notRun.length ? ['', `Not run: ${openShift.notRun.join(', ')}`] : []),
  ];
}
