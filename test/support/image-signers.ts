// Pushes images to a registry on loopback, and signs them with the real skopeo and cosign.
import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { keychainOf } from '../../src/oci/credentials.ts';
import { buildImage } from '../../src/oci/image.ts';
import { buildLayer } from '../../src/oci/layer.ts';
import { pullImage } from '../../src/oci/pull.ts';
import { parseReference } from '../../src/oci/reference.ts';
import { Registries } from '../../src/oci/registries.ts';
import { outsideProgram } from './outside-programs.ts';
import { pullSecretFor, type startPrivateRegistry } from './private-registry.ts';

export type Signers = Awaited<ReturnType<typeof startSigners>>;

export async function startSigners(registry: Awaited<ReturnType<typeof startPrivateRegistry>>) {
  const folder = await mkdtemp(join(tmpdir(), 'sign-'));
  const path = (...parts: string[]): string => join(folder, ...parts);
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    GNUPGHOME: path('gpg'),
    COSIGN_PASSWORD: '',
    DOCKER_CONFIG: dirname(registry.pullSecretFile),
    REGISTRY_AUTH_FILE: registry.pullSecretFile,
    SSL_CERT_FILE: registry.caFile,
  };
  const exec = async (program: string, args: string[]): Promise<string> =>
    (await promisify(execFile)(program, args, { env, cwd: folder, timeout: 120_000 })).stdout;
  const run = (name: 'gpg' | 'skopeo' | 'cosign', ...args: string[]): Promise<string> =>
    exec(outsideProgram(name), args);
  const skopeo = (...args: string[]): Promise<string> =>
    run('skopeo', '--insecure-policy', `--registries.d=${path('registries.d')}`, ...args);
  const offline = ['--yes', '--use-signing-config=false', '--tlog-upload=false'];

  const lookaside = path('lookaside');
  for (const name of ['gpg', 'registries.d']) await mkdir(path(name), { mode: 0o700 });
  await writeFile(
    path('registries.d', 'default.yaml'),
    JSON.stringify({ 'default-docker': { lookaside: `file://${lookaside}` } }),
  );

  /** Each content gives another digest. */
  async function push(name: string, content = name): Promise<string> {
    const { repository, tag } = parseReference(name);
    const image = buildImage('amd64', [await buildLayer({ '/content': { content, mode: 0o644 } })], {});
    await registry.pusher.push(repository, tag, image);
    return image.manifest.digest;
  }

  return {
    lookaside,
    push,
    /** Returns the public key. */
    async openPgpKey(signer: string, algorithm: string): Promise<string> {
      await run(
        'gpg',
        '--batch',
        '--passphrase=',
        '--quick-gen-key',
        `${signer}@example.com`,
        algorithm,
        'sign',
        'never',
      );
      return run('gpg', '--armor', '--export', `<${signer}@example.com>`);
    },
    /** Returns the public key. */
    async cosignKey(signer: string, privateKey?: string): Promise<string> {
      if (privateKey) await writeFile(path('import.pem'), privateKey);
      const command = privateKey ? ['import-key-pair', '--key=import.pem'] : ['generate-key-pair'];
      await run('cosign', ...command, `--output-key-prefix=${signer}`);
      return readFile(path(`${signer}.pub`), 'utf8');
    },
    /** Returns the digest. */
    async pushWithSkopeo(name: string, signer: string): Promise<string> {
      const draft = `${registry.host}/drafts:latest`;
      await push(draft, name);
      await skopeo(
        'copy',
        `--sign-by=${signer}@example.com`,
        '--digestfile=digest',
        `docker://${draft}`,
        `docker://${name}`,
      );
      return readFile(path('digest'), 'utf8');
    },
    countersign: (name: string, signer: string) =>
      skopeo('copy', `--sign-by=${signer}@example.com`, `docker://${name}`, `docker://${name}`),
    /** Gives an image another tag in its repository, and leaves its signatures alone. */
    async retag(name: string, tag: string): Promise<void> {
      const reference = parseReference(name);
      const registries = new Registries({
        ca: registry.ca,
        keychain: keychainOf(pullSecretFor(registry.host)),
      });
      await registry.pusher.push(
        reference.repository,
        tag,
        await pullImage(registries, reference, AbortSignal.timeout(60_000)),
      );
    },
    /** Returns the digest. */
    async pushWithCosign(name: string, signer: string, ...flags: string[]): Promise<string> {
      const digest = await push(name);
      await run('cosign', 'sign', ...offline, `--key=${signer}.key`, ...flags, `${name}@${digest}`);
      return digest;
    },
    async pushWithAttestation(name: string, signer: string): Promise<void> {
      await writeFile(path('predicate.json'), '{"scanned":true}');
      await run(
        'cosign',
        'attest',
        ...offline,
        `--key=${signer}.key`,
        '--predicate=predicate.json',
        `${name}@${await push(name)}`,
      );
    },
    async stop(): Promise<void> {
      await exec(join(dirname(outsideProgram('gpg')), 'gpgconf'), ['--kill', 'all']);
      await rm(folder, { recursive: true, force: true });
    },
  };
}
