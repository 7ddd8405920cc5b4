// The real registry program, with TLS and a password.
import { sign, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { keychainOf } from '../../src/oci/credentials.ts';
import { RegistryPusher } from '../../src/oci/push.ts';
import { Registries } from '../../src/oci/registries.ts';
import { createSigner, issueCertificate, type KeyPair } from '../../src/pki/certificates.ts';
import type { Toolbox } from '../../src/sandbox/tools/toolbox.ts';
import { freePort, startDaemon } from './daemon.ts';

/** With all that JSON, TOML and a shell could trip over. */
const password = String.raw`p"a:ss w\0rd$(id)`;
const passwordFile = 'mirror:$2y$04$abcdefghijklmnopqrstuuzV7PkJR0xaVhrYdhG78Z7a8T3joVi7.\n';

export function pullSecretFor(host: string, secret = password): string {
  return JSON.stringify({ auths: { [host]: { auth: btoa(`mirror:${secret}`) } } });
}

export interface PrivateRegistry {
  host: string;
  ca: string;
  caFile: string;
  pullSecretFile: string;
  /** For `docker-registry`. */
  args: string[];
  /** For `hypershift release`. */
  flags: string[];
}

/** Writes its files into `folder`. `auth` replaces the password file. */
export async function preparePrivateRegistry(
  folder: string,
  address: string,
  port: number,
  auth?: object,
): Promise<PrivateRegistry> {
  const host = `${address}:${port}`;
  const signer = await createSigner('registry-ca');
  const serving = await issueCertificate(signer, {
    commonName: 'registry',
    hosts: [address, 'localhost'],
    usages: ['server'],
  });
  const path = (name: string): string => join(folder, name);
  const config = {
    version: '0.1',
    log: { level: 'error', accesslog: { disabled: true } },
    storage: { filesystem: { rootdirectory: path('storage') } },
    auth: auth ?? { htpasswd: { realm: 'mirror', path: path('htpasswd') } },
    http: { addr: host, tls: { certificate: path('tls.crt'), key: path('tls.key') } },
  };
  const files = {
    'registry.json': JSON.stringify(config),
    'ca.crt': signer.cert,
    'tls.crt': serving.cert,
    'tls.key': serving.key,
    htpasswd: passwordFile,
    // By this name, so that the folder can be DOCKER_CONFIG.
    'config.json': pullSecretFor(host),
  };
  for (const [name, text] of Object.entries(files)) await writeFile(path(name), text);
  return {
    host,
    ca: signer.cert,
    caFile: path('ca.crt'),
    pullSecretFile: path('config.json'),
    args: ['serve', path('registry.json')],
    flags: [`--pull-secret=${path('config.json')}`, `--ca-file=${path('ca.crt')}`],
  };
}

/** On loopback. With `bearer`, the password is checked by a token service. */
export async function startPrivateRegistry(
  tools: Toolbox,
  { bearer = false } = {},
): Promise<PrivateRegistry & { pusher: RegistryPusher; stop(): Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), 'registry-'));
  const tokenPort = await freePort();
  const issuer = await createSigner('token-issuer');
  await writeFile(join(folder, 'issuer.crt'), issuer.cert);
  const token = {
    // By name, since crane refuses a realm at a private address.
    realm: `https://localhost:${tokenPort}/token`,
    service: 'registry',
    issuer: 'test',
    rootcertbundle: join(folder, 'issuer.crt'),
  };
  const registry = await preparePrivateRegistry(
    folder,
    '127.0.0.1',
    await freePort(),
    bearer ? { token } : undefined,
  );
  const [cert, key] = await Promise.all(['tls.crt', 'tls.key'].map((name) => readFile(join(folder, name))));
  const tokens = createServer({ cert, key }, (request, reply) => {
    if (request.headers.authorization !== `Basic ${btoa(`mirror:${password}`)}`)
      return reply.writeHead(401).end();
    const scopes = new URL(request.url ?? '', token.realm).searchParams.getAll('scope');
    return reply.end(JSON.stringify({ token: tokenFor(scopes, issuer) }));
  });
  await once(tokens.listen(tokenPort, '127.0.0.1'), 'listening');

  const registries = new Registries({ ca: registry.ca, keychain: keychainOf(pullSecretFor(registry.host)) });
  const daemon = await startDaemon(tools.path('docker-registry'), registry.args, async () => {
    const call = { method: 'HEAD', path: 'manifests/none', expected: [404], signal: undefined };
    (await registries.call({ registry: registry.host, repository: 'none' }, call)).destroy();
  });
  return {
    ...registry,
    pusher: new RegistryPusher(registry.host, registries),
    async stop() {
      tokens.close().closeAllConnections();
      await daemon.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** Grants just the scopes that were asked for. */
function tokenFor(scopes: string[], issuer: KeyPair): string {
  const access = scopes.map((scope) => {
    const [type, name, actions = ''] = scope.split(':');
    return { type, name, actions: actions.split(',') };
  });
  const now = Math.floor(Date.now() / 1000);
  const signed = [
    { alg: 'ES256', typ: 'JWT', x5c: [new X509Certificate(issuer.cert).raw.toString('base64')] },
    { iss: 'test', sub: 'mirror', aud: 'registry', nbf: now - 60, exp: now + 600, access },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const signature = sign('sha256', Buffer.from(signed), { key: issuer.key, dsaEncoding: 'ieee-p1363' });
  return `${signed}.${signature.toString('base64url')}`;
}
