// The file that cloud controller managers are configured by, in the dialect of INI that Go's gcfg reads.
import { configMount } from '../control-plane/mounts.ts';
import type { CloudProgram } from '../control-plane/platform-parts.ts';
import { flags } from '../kube/container.ts';
import { configMaps, manifest } from '../kube/resources.ts';

/** By the text of each heading. Only the values may come from a spec. */
type Sections = Record<string, Record<string, string | undefined>>;

const escapes: Partial<Record<string, string>> = { '\n': '\\n', '\t': '\\t', '"': '\\"', '\\': '\\\\' };

/** gcfg has no escape for the other control characters, and no name in a cloud has one. */
function quoted(value: string): string {
  return `"${value.replaceAll(/["\\\p{Cc}]/gu, (character) => escapes[character] ?? '')}"`;
}

export function cloudConfigText(sections: Sections): string {
  return Object.entries(sections)
    .map(([heading, values]) => {
      const lines = Object.entries(values).flatMap(([key, value]) =>
        value ? `${key} = ${quoted(value)}\n` : [],
      );
      return `[${heading}]\n${lines.join('')}`;
    })
    .join('\n');
}

/** The flags that choose a provider and name its file, and the file. */
export function cloudConfig(
  provider: string,
  sections: Sections,
): Required<Omit<CloudProgram, 'image' | 'env'>> {
  const mount = configMount('cloud-config');
  const data = { 'cloud.conf': cloudConfigText(sections) };
  return {
    command: flags({ 'cloud-provider': provider, 'cloud-config': `${mount.path}/cloud.conf` }),
    mounts: [mount],
    objects: [manifest(configMaps, { metadata: { name: mount.name }, data })],
  };
}
