import { recordSuccess, takeBackup } from '../../backup/take.ts';
import { messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { requireCluster, requireCurrentOperator, withManagement } from '../management-cluster.ts';
import { print, sizeText, warn } from '../terminal.ts';
import { throughApiServer } from '../transplant/origin.ts';
import { fileSink } from './file.ts';
import type { CreateFlags } from './options.ts';
import { bucketFor, keyFor } from './place.ts';

export function createBackup(flags: CreateFlags): Promise<void> {
  const { name, namespace, file } = flags;
  return withManagement(flags, async (management) => {
    await requireCurrentOperator(management);
    const cluster = await requireCluster(management, { name, namespace });
    const sink =
      file === undefined
        ? (await bucketFor(management, flags, cluster.metadata)).sink(cluster, 'manual')
        : await fileSink(file);
    const key = await keyFor(management, flags);
    const lastSuccess = await takeBackup(throughApiServer(management), cluster, key, sink).catch(
      (error: unknown) => {
        throw new Error(`cannot back up ${keyOf(cluster.metadata)}: ${messageOf(error)}`, { cause: error });
      },
    );
    print(`Wrote ${file ?? lastSuccess.location} (${sizeText(lastSuccess.bytes)})`);
    if (cluster.spec.etcd.unmanaged)
      warn('it holds only the keys and specs: the etcd is external, and needs a backup of its own');
    await recordSuccess(management, cluster, { lastSuccess }).catch((error: unknown) =>
      warn(`status does not show it: ${messageOf(error)}`),
    );
  });
}
