import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../kube/errors.ts';
import { outputOf } from './host-programs.ts';
import type { DebianPin } from './tool.ts';

const defaultMirror = 'http://deb.debian.org/debian';
const keyringPackage = 'debian-archive-keyring';
const keyringPath = `/usr/share/keyrings/${keyringPackage}.gpg`;
/** How apt says, through gpgv or sqv, that it lacks the key for an index. */
const unverified = /NO_PUBKEY|EXPKEYSIG|Missing key|is not signed/;

type Suite = DebianPin['suite'] | 'bullseye';

interface Context {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** By default, this machine's. */
  architecture?: string;
}

/** Each suite's keyring package has the keys of the next. */
const previousSuite: Partial<Record<Suite, Suite>> = { trixie: 'bookworm', bookworm: 'bullseye' };

/** Downloads Debian's packages, with signatures checked, without touching the machine's own apt state. */
export class DebianArchive {
  readonly #scratch: string;
  readonly #context: Context;
  readonly #suites = new Map<Suite, Promise<string[]>>();
  readonly #installedKeyring: string;
  #firstKeys: Promise<string> | undefined;

  constructor(scratch: string, context: Context, installedKeyring = keyringPath) {
    this.#scratch = scratch;
    this.#context = context;
    this.#installedKeyring = installedKeyring;
  }

  /** Unpacks packages under `root` and returns the version of each. */
  async unpack(suite: Suite, packages: string[], root: string): Promise<Map<string, string>> {
    let options = this.#suites.get(suite);
    if (!options) {
      options = this.#open(suite);
      this.#suites.set(suite, options);
    }
    return this.#download(await options, packages, root);
  }

  /** The first keys may predate the suite, as Ubuntu 22.04's do. Newer ones then come from older suites. */
  async #open(suite: Suite): Promise<string[]> {
    const first = await (this.#firstKeys ??= this.#findFirstKeys());
    try {
      return await this.#update(suite, first);
    } catch (error) {
      const previous = previousSuite[suite];
      if (!previous || !unverified.test(messageOf(error))) throw error;
      return this.#update(suite, await this.#keysFrom(previous));
    }
  }

  async #download(options: string[], packages: string[], root: string): Promise<Map<string, string>> {
    const cwd = await mkdtemp(join(this.#scratch, 'debs-'));
    await outputOf('apt-get', [...options, 'download', ...packages], { ...this.#context, cwd });
    const versions = new Map<string, string>();
    for (const file of await readdir(cwd)) {
      await outputOf('dpkg-deb', ['--extract', join(cwd, file), root], this.#context);
      const [name = '', version = ''] = decodeURIComponent(file).split('_');
      versions.set(name, version);
    }
    return versions;
  }

  /** Fetches a suite's index into a private state folder, and returns the options that make apt use it. */
  async #update(suite: Suite, keyring: string): Promise<string[]> {
    const state = await mkdtemp(join(this.#scratch, `${suite}-`));
    for (const folder of ['lists/partial', 'cache/archives/partial', 'keys', 'empty']) {
      await mkdir(join(state, folder), { recursive: true });
    }
    await writeFile(join(state, 'sources.list'), `deb ${await this.#mirror()} ${suite} main\n`);
    // These become the only trusted keys. `signed-by` would do the same, but cannot take a path with a space.
    await copyFile(keyring, join(state, 'keys/debian.gpg'));
    await writeFile(join(state, 'status'), '');
    // The machine's settings still apply, for its proxy; its hooks would refresh system-wide caches.
    const hooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success', 'Post-Invoke-Stats'];
    const cleared = [...hooks.map((hook) => `APT::Update::${hook}`), 'APT::Architectures'];
    await writeFile(join(state, 'apt.conf'), cleared.map((key) => `#clear ${key};\n`).join(''));
    const settings = {
      'Dir::Etc::SourceList': join(state, 'sources.list'),
      'Dir::Etc::SourceParts': join(state, 'empty'),
      'Dir::Etc::Preferences': join(state, 'empty/none'),
      'Dir::Etc::PreferencesParts': join(state, 'empty'),
      'Dir::Etc::Trusted': join(state, 'empty/none'),
      'Dir::Etc::TrustedParts': join(state, 'keys'),
      'Dir::State::Lists': join(state, 'lists'),
      'Dir::State::status': join(state, 'status'),
      'Dir::Cache': join(state, 'cache'),
      'Dir::Cache::pkgcache': 'pkgcache.bin',
      ...(this.#context.architecture && { 'APT::Architecture': this.#context.architecture }),
      'APT::Default-Release': '',
      'APT::Get::AllowUnauthenticated': 'false',
      'APT::Update::Error-Mode': 'any',
      'Acquire::AllowInsecureRepositories': 'false',
      'Acquire::Languages': 'none',
      'Acquire::Retries': '3',
    };
    const overrides = Object.entries(settings).flatMap(([key, value]) => ['-o', `${key}=${value}`]);
    const options = ['-qq', '-c', join(state, 'apt.conf'), ...overrides];
    await outputOf('apt-get', [...options, 'update'], this.#context);
    return options;
  }

  async #mirror(): Promise<string> {
    const setting = this.#context.env.HYPERSHIFT_DEBIAN_MIRROR;
    if (setting) {
      if (URL.canParse(setting) && !/\s/.test(setting)) return setting;
      throw new Error('HYPERSHIFT_DEBIAN_MIRROR is not a URL. Give the address that has dists/ under it.');
    }
    const format = '$(LABEL) $(REPO_URI)';
    const targets = await outputOf('apt-get', ['indextargets', '--format', format], this.#context);
    // The security archive has a label of its own, and so have other distributions.
    return /^Debian (\S+)$/m.exec(targets)?.[1] ?? defaultMirror;
  }

  /** Ubuntu does not install Debian's keys, but its own signed archive has them. */
  async #findFirstKeys(): Promise<string> {
    if (existsSync(this.#installedKeyring)) return this.#installedKeyring;
    const first = join(this.#scratch, 'first-keys');
    await this.#download(['-qq'], [keyringPackage], first).catch((cause: unknown) => {
      this.#context.signal.throwIfAborted();
      const fix = `Run: apt-get update && apt-get install ${keyringPackage}`;
      throw new Error(`Debian's signing keys are not on this machine, and apt cannot get them. ${fix}`, {
        cause,
      });
    });
    return join(first, keyringPath);
  }

  async #keysFrom(suite: Suite): Promise<string> {
    const root = join(this.#scratch, `keys-of-${suite}`);
    await this.unpack(suite, [keyringPackage], root);
    return join(root, keyringPath);
  }
}
