import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { keyOf } from '../../kube/keys.ts';
import { consoleOutputs } from '../../platforms/aws/console-output.ts';
import { blameFlag } from '../blame-flag.ts';
import { requireCluster, withManagement } from '../management-cluster.ts';
import { writeOutput } from '../output-file.ts';
import { print } from '../terminal.ts';
import { openAccount } from './account.ts';
import type { AccountFlags } from './options.ts';

export function saveConsoleLogs(flags: AccountFlags & { name: string; outputDir: string }): Promise<void> {
  return withManagement(flags, async (management) => {
    const { name, namespace, outputDir } = flags;
    const { metadata, spec } = await requireCluster(management, { name, namespace });
    if (!spec.platform.aws) throw new Error(`${keyOf(metadata)} is on ${spec.platform.type}, not on AWS`);
    const aws = await openAccount({ region: spec.platform.aws.region, ...flags }, management.signal);
    await blameFlag('--output-dir', () => mkdir(outputDir, { recursive: true }));

    let count = 0;
    for await (const instance of spec.infraID ? consoleOutputs(aws, spec.infraID) : []) {
      count++;
      const stem = [...new Set([instance.name, instance.instanceID])].join('-');
      const file = join(outputDir, `${stem.replaceAll(/[^\w-]/g, '_').slice(-200)}.log`);
      // A program that fails at boot may print the config that it was given.
      if (instance.output) await blameFlag('--output-dir', () => writeOutput(file, instance.output, true));
      print(instance.output ? `Wrote ${file}` : `${stem} has written nothing yet`);
    }
    if (count === 0) print(`${keyOf(metadata)} has no instances in ${aws.region}.`);
  });
}
