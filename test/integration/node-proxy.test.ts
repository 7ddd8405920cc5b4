// What calls out from a node, behind a proxy that is reached by https, wants a password and has a private CA.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nodeSettings } from '../../src/controllers/node-pool/settings.ts';
import { ignitionPayload, userData } from '../../src/node-config/ignition.ts';
import { clusterSettings } from '../../src/node-config/settings.ts';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { sampleControlPlane } from '../support/control-plane.ts';
import { freePort, startDaemon } from '../support/daemon.ts';
import { proxyLogin, serveProxy } from '../support/http-proxy.ts';
import { folderWith, listen } from '../support/loopback.ts';
import { sandboxTools } from '../support/registry.ts';

const run = promisify(execFile);
const outside = 'outside.example.test';
const signer = await createSigner('company-ca');
const pair = await issueCertificate(signer, {
  commonName: 'company',
  hosts: ['127.0.0.1', outside],
  usages: ['server'],
});

/** Only the proxy knows where `outside` is. */
async function behindProxy(page: string) {
  const port = await listen(createServer(pair, (_, response) => response.end(page)));
  const proxy = createServer(pair);
  serveProxy(proxy, (host) => (host === outside ? { host: '127.0.0.1', port } : undefined));
  const httpsProxy = `https://${proxyLogin}@127.0.0.1:${await listen(proxy)}`;
  const inputs = { 'proxy-ca': { values: { 'ca-bundle.crt': signer.cert } } };
  return nodeSettings(
    sampleControlPlane({ configuration: { proxy: { httpsProxy } } }, {}, { inputs }),
    '1.34.3',
  );
}

test("curl downloads with the environment of a node's services", async () => {
  const { files } = clusterSettings(await behindProxy('a kubelet'));
  const root = await folderWith(Object.fromEntries(files.map(({ path }) => [path, ''])));
  for (const { path, contents } of files)
    writeFileSync(join(root, path), contents.replaceAll('/etc/', `${root}/etc/`));
  await run(join(root, 'opt/hypershift/trust'));

  const lines = readFileSync(join(root, 'etc/hypershift/environment'), 'utf8').trim().split('\n');
  const { stdout } = await run('env', [
    '-i',
    ...lines,
    'curl',
    '--silent',
    '--show-error',
    `https://${outside}/`,
  ]);
  expect(stdout).toBe('a kubelet');
});

test('Ignition fetches its config, and accepts the files that hold the settings', async ({ skip }) => {
  const { tools, missing } = await sandboxTools();
  skip(!tools, missing);
  const settings = await behindProxy(ignitionPayload(clusterSettings(await behindProxy(''))));
  const { cert: ca } = await createSigner('ignition-ca');
  const pointer = userData({
    endpoint: outside,
    ca,
    token: 't',
    nodePool: 'a/b',
    revision: '1',
    ...settings,
  });
  const config = join(await folderWith({ pointer }), 'pointer');
  const outputs = ['config-cache', 'state-file', 'neednet'].map(
    (flag) => `-${flag}=${dirname(config)}/${flag}`,
  );
  // Any platform but `file` would call a cloud's metadata address.
  await run(tools.path('ignition'), ['-platform=file', '-stage=fetch', '-log-to-stdout', ...outputs], {
    env: { IGNITION_CONFIG_FILE: config },
    timeout: 30_000,
  });
  expect(readFileSync(`${dirname(config)}/config-cache`, 'utf8')).toContain('/etc/hypershift/environment');
});

test('the forwarder on the advertised address carries TLS to the API server', async () => {
  const { proxy, additionalCAs } = await behindProxy('the API');
  const ca = join(await folderWith({ ca: additionalCAs }), 'ca');
  const [address, healthPort] = [`127.0.0.1:${await freePort()}`, await freePort()];
  vi.stubEnv('HTTPS_PROXY', proxy.httpsProxy).stubEnv('NODE_EXTRA_CA_CERTS', ca);
  const forwarder = await startDaemon(
    process.execPath,
    [
      '--import=tsx',
      'src/servers/api-proxy/main.ts',
      `--listen=${address}`,
      `--server=${outside}:6443`,
      `--health-port=${healthPort}`,
    ],
    () => fetch(`http://127.0.0.1:${healthPort}/healthz`),
  ).finally(() => vi.unstubAllEnvs());
  onTestFinished(() => forwarder.stop());
  const { stdout } = await run('curl', [
    '--silent',
    '--show-error',
    '--noproxy',
    '*',
    '--cacert',
    ca,
    `https://${address}/`,
  ]);
  expect(stdout).toBe('the API');
});
