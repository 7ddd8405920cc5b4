import { interruptSignal } from '../interrupt.ts';
import { withManagement } from '../management-cluster.ts';
import { columns, note, print, printData, sizeText } from '../terminal.ts';
import type { ListFlags } from './options.ts';
import { bucketFor, bucketOfFlags } from './place.ts';

export async function listBackups(flags: ListFlags): Promise<void> {
  const cluster = { name: flags.name, namespace: flags.namespace };
  const bucket = await (flags.bucket === undefined
    ? withManagement(flags, (management) => bucketFor(management, flags, cluster))
    : bucketOfFlags(flags, cluster, interruptSignal()));
  const all = await bucket.list();
  if (flags.output !== 'text')
    return printData(
      all.map((each) => ({ ...each, location: bucket.urlOf(each.name) })),
      flags.output,
    );
  if (all.length === 0) return note(`There is no backup in ${bucket.urlOf()}`);
  const rows = all.map(({ name, time, trigger, bytes }) => [name, time, trigger, sizeText(bytes)]);
  return print(columns([['NAME', 'TAKEN', 'BY', 'SIZE'], ...rows]).join('\n'));
}
