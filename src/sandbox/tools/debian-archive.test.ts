import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DebianArchive } from './debian-archive.ts';

// Here a keyring is the list of the suites that it verifies, and the archive's own verifies the last two.
const programs = {
  'apt-get': `
    for arg; do case $arg in Dir::Etc::SourceList=*) state=$(dirname "\${arg#*=}");; esac; done
    [ "$arg" = update ] || { touch "\${arg}_1_all.deb"; exit; }
    suite=$(cut -d' ' -f3 "$state/sources.list")
    echo "$suite" >> "$HOME/updates"
    grep -q "$suite" "$state/keys/debian.gpg" || { echo "E: $suite is not signed." >&2; exit 100; }`,
  'dpkg-deb': `
    mkdir -p "$3/usr/share/keyrings"
    echo bookworm trixie > "$3/usr/share/keyrings/debian-archive-keyring.gpg"`,
};

/** Unpacks a package of trixie, and returns the suites whose index was fetched. */
async function updatesWith(installedKeys: string): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), 'debian-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, script] of Object.entries(programs)) {
    await writeFile(join(folder, name), `#!/bin/sh${script}\n`, { mode: 0o755 });
  }
  await writeFile(join(folder, 'keyring'), installedKeys);
  const env = { PATH: `${folder}:/usr/bin:/bin`, HOME: folder, HYPERSHIFT_DEBIAN_MIRROR: 'file:/nowhere' };
  const archive = new DebianArchive(
    folder,
    { env, signal: AbortSignal.timeout(20_000) },
    join(folder, 'keyring'),
  );
  expect(await archive.unpack('trixie', ['etcd'], join(folder, 'root'))).toEqual(new Map([['etcd', '1']]));
  return (await readFile(join(folder, 'updates'), 'utf8')).trim().split('\n');
}

test('installed keys that verify the suite are enough', async () => {
  expect(await updatesWith('bookworm trixie')).toEqual(['trixie']);
});

test('installed keys that predate the suite are refreshed through the older one', async () => {
  expect(await updatesWith('bookworm')).toEqual(['trixie', 'bookworm', 'trixie']);
});

test('keys that predate the older suite too are refreshed in two steps', async () => {
  expect(await updatesWith('bullseye')).toEqual(['trixie', 'bookworm', 'bullseye', 'bookworm', 'trixie']);
});

test('keys that verify no suite fetch nothing', async () => {
  await expect(updatesWith('buster')).rejects.toThrow('bullseye is not signed');
});
