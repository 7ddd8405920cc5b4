import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../kube/errors.ts';
import { namesIn, readIfPresent } from '../linux/files.ts';

/** The settings of a sysctl.d file that belong to a network namespace. All others would change the host. */
export function networkSysctls(text: string): { path: string; value: string }[] {
  return [...text.matchAll(/^[ \t]*-?(net(?:\.[\w-]+)+)[ \t]*=[ \t]*(.*?)\s*$/gm)].map(
    ([, key = '', value = '']) => ({
      path: `/proc/sys/${key.replaceAll('.', '/')}`,
      value,
    }),
  );
}

export function applySysctls(log: (line: string) => void): void {
  const folder = '/etc/sysctl.d';
  for (const name of namesIn(folder).filter((file) => file.endsWith('.conf'))) {
    for (const { path, value } of networkSysctls(readIfPresent(join(folder, name)) ?? '')) {
      try {
        writeFileSync(path, value);
      } catch (error) {
        log(`${name}: ${messageOf(error)}`);
      }
    }
  }
}
