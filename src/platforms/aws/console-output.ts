import { GetConsoleOutputCommand } from '@aws-sdk/client-ec2';
import type { Aws } from './aws.ts';
import { notFound, unless } from './errors.ts';
import { listInstances, tagOf } from './instances.ts';
import { ownedFilter } from './names.ts';

export interface ConsoleOutput {
  instanceID: string;
  /** Its Name tag, or else its ID. Anyone who can tag chooses it, so it is not safe as a path. */
  name: string;
  /** The last 64 KiB. Empty until the instance has written some. */
  output: string;
}

/** Of each of a cluster's instances, including those that were terminated but are still listed. */
export async function* consoleOutputs(aws: Aws, infraID: string): AsyncIterable<ConsoleOutput> {
  for (const instance of await listInstances(aws, [ownedFilter(infraID)])) {
    const { InstanceId = '', State } = instance;
    const read = async (Latest: boolean): Promise<string | undefined> => {
      const call = aws.ec2.send(new GetConsoleOutputCommand({ InstanceId, Latest }));
      return (await unless(call, notFound, 'UnsupportedOperation', 'IncorrectInstanceState'))?.Output;
    };
    // Only a Nitro instance has its latest output. Any has what was saved just after its last start or stop.
    const output = (State?.Name === 'running' && (await read(true))) || (await read(false));
    yield {
      instanceID: InstanceId,
      name: tagOf(instance, 'Name') || InstanceId,
      output: Buffer.from(output ?? '', 'base64').toString(),
    };
  }
}
