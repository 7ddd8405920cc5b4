// The sidecar through which kube-apiserver has its encryption seeds wrapped by a cloud's key.
import { parseArgs } from 'node:util';
import type { KmsKey } from '../../api/kms-protocol.ts';
import { kmsHealthPort } from '../../api/ports.ts';
import { Dialler } from '../../kube/dialler.ts';
import { runProgram } from '../../kube/program.ts';
import { abortController, sleep, untilAborted } from '../../kube/waiting.ts';
import { numberFlag, requiredFlag } from '../flags.ts';
import { CheckedKey } from './checked-key.ts';
import type { CloudKey } from './cloud-key.ts';
import { readConfig } from './config.ts';
import { keyProtectKey } from './key-protect.ts';
import { serveKey, type KeySocket } from './key-socket.ts';
import { postThrough } from './post.ts';
import { serveReport } from './report.ts';

const drainMs = 18_000;

runProgram('kms-plugin', async ({ log, signal }) => {
  const { values: flags } = parseArgs({
    options: {
      config: { type: 'string' },
      'health-port': { type: 'string', default: String(kmsHealthPort) },
      'allow-cidr': { type: 'string', multiple: true },
      'deny-cidr': { type: 'string', multiple: true },
    },
  });
  const healthPort = numberFlag(flags, 'health-port');
  const config = await readConfig(requiredFlag(flags, 'config'));
  const post = postThrough(new Dialler({ allow: flags['allow-cidr'], deny: flags['deny-cidr'] }), config.ca);

  async function cloudKey(key: KmsKey): Promise<CloudKey> {
    if (key.provider === 'IBMCloud') return keyProtectKey(key, post);
    // The SDK's notice about future versions of Node.js is for us, and would break up a log of JSON lines.
    process.env['AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED'] = 'true';
    const { awsKey } = await import('./aws-kms.ts');
    return awsKey(key, { identity: config, fips: process.env['HYPERSHIFT_FIPS'] === '1', post });
  }

  const drained = abortController();
  const keys: CheckedKey[] = [];
  const sockets: KeySocket[] = [];
  for (const { name, socket, key } of config.keys) {
    const checked = new CheckedKey(name, await cloudKey(key), log);
    void checked.watch(drained.signal);
    keys.push(checked);
    sockets.push(await serveKey(checked, socket, log));
  }
  const report = await serveReport(keys, healthPort);
  log.info({ keys: keys.map(({ name }) => name) }, 'listening');

  await untilAborted(signal);
  // The API server beside us is finishing its own requests, and stays connected until it is done.
  await Promise.race([Promise.all(sockets.map((socket) => socket.idle())), sleep(drainMs, drained.signal)]);
  drained.abort();
  for (const socket of sockets) socket.close();
  report.close();
});
