// The first step of a restore: it puts a whole snapshot where etcdutl will read it.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Dialler } from '../../kube/dialler.ts';
import { messageOf } from '../../kube/errors.ts';
import { runProgram } from '../../kube/program.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { Http } from '../../oci/http.ts';
import { numberFlag, requiredFlag } from '../flags.ts';
import { download, receive } from './receiver.ts';

runProgram('snapshot-receiver', async ({ log, signal }) => {
  const { values } = parseArgs({
    options: {
      file: { type: 'string' },
      'data-dir': { type: 'string' },
      port: { type: 'string' },
      source: { type: 'string' },
      'allow-cidr': { type: 'string', multiple: true },
      'deny-cidr': { type: 'string', multiple: true },
    },
  });
  const [file, dataDir, { source }] = [
    requiredFlag(values, 'file'),
    requiredFlag(values, 'data-dir'),
    values,
  ];
  try {
    if (source) {
      const dialler = new Dialler({ allow: values['allow-cidr'], deny: values['deny-cidr'] });
      const http = new Http({ dialler, ca: await readTextFile(join(source, 'ca.crt')) });
      await download(file, await readTextFile(join(source, 'url')), http, signal);
    } else await receive(file, numberFlag(values, 'port'), log, signal);
  } catch (error) {
    // The operator shows this in status.
    await writeFile('/dev/termination-log', messageOf(error)).catch(() => undefined);
    // To exit with 0 when told to stop would let the next step begin.
    throw new Error(`cannot get the snapshot: ${messageOf(error)}`);
  }
  // What an attempt that was cut short has left, which etcdutl would refuse.
  await rm(dataDir, { recursive: true, force: true });
});
