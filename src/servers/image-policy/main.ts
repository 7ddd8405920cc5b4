// The API server's sidecar that checks the signatures of images, and pins them.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { verifierConfig } from '../../control-plane/image-policy-config.ts';
import { Client } from '../../kube/client.ts';
import { Dialler } from '../../kube/dialler.ts';
import { serveHealth } from '../../kube/health.ts';
import { loadConnection } from '../../kube/kubeconfig.ts';
import { runProgram } from '../../kube/program.ts';
import { tlsOptions } from '../../kube/tls-options.ts';
import { sleep, untilAborted } from '../../kube/waiting.ts';
import { keychainOf } from '../../oci/credentials.ts';
import { numberFlag, requiredFlag } from '../flags.ts';
import { namedHosts } from './named-hosts.ts';
import { admissionServer } from './server.ts';
import { Verifier } from './verifier.ts';

const text = { type: 'string' } as const;
const texts = { type: 'string', multiple: true } as const;
// The API server beside us is finishing its own requests, which may not have reached admission yet.
const lingerMs = 2000;

runProgram('image-policy', async ({ log, signal }) => {
  const { values: flags } = parseArgs({
    options: {
      port: text,
      'health-port': text,
      'tls-dir': text,
      'tls-min-version': text,
      'tls-ciphers': text,
      kubeconfig: text,
      config: text,
      'node-images': text,
      'pull-secret': text,
      'ca-file': text,
      'allow-cidr': texts,
      'deny-cidr': texts,
    },
  });
  const read = (
    flag: 'config' | 'node-images' | 'pull-secret' | 'ca-file' | 'tls-dir',
    file = '',
  ): Promise<string> => readFile(join(requiredFlag({ [flag]: flags[flag] }, flag), file), 'utf8');

  const config = verifierConfig.parse(JSON.parse(await read('config')));
  config.systemImages.push(...(await read('node-images')).split('\n').filter(Boolean));
  const dialler = new Dialler({ allow: flags['allow-cidr'], deny: flags['deny-cidr'] }, namedHosts(config));
  const connection = await loadConnection({ kubeconfig: requiredFlag(flags, 'kubeconfig') });
  const admission = {
    config,
    log,
    verifier: new Verifier(
      { dialler, ca: await read('ca-file'), connectLimitMs: 5000 },
      config.imageContentSources,
    ),
    client: new Client(connection, { maxResponseBytes: 4 << 20 }),
    clusterKeychain: async () => keychainOf(await read('pull-secret')),
  };
  const server = admissionServer(admission, {
    cert: await read('tls-dir', 'tls.crt'),
    key: await read('tls-dir', 'tls.key'),
    ...tlsOptions(flags['tls-min-version'], flags['tls-ciphers']),
  });

  // Only its own pod calls it.
  await once(server.listen(numberFlag(flags, 'port'), '127.0.0.1'), 'listening');
  // Readiness never waits for the API server, which gets its policy objects only once this pod is ready.
  await serveHealth({ port: numberFlag(flags, 'health-port'), signal });
  log.info({ rules: config.rules.length }, 'listening');
  await untilAborted(signal);
  await sleep(lingerMs, undefined);
  await once(server.close(), 'close');
});
