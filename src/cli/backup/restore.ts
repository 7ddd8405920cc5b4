import { randomUUID } from 'node:crypto';
import { isUnfinished } from '../../api/halt.ts';
import { hostedClusters } from '../../api/hosted-cluster.ts';
import { type Archive, verify, snapshotIn } from '../../backup/archive.ts';
import type { Contents } from '../../backup/contents.ts';
import { messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { abortable } from '../../kube/waiting.ts';
import { waitUntilReady } from '../create/wait.ts';
import type { Duration } from '../flags.ts';
import { type Management, poolRefs, withManagement } from '../management-cluster.ts';
import { print } from '../terminal.ts';
import { deliver } from '../transplant/deliver.ts';
import { type Plan, planFor } from '../transplant/plan.ts';
import { plant } from '../transplant/plant.ts';
import { untilDeleted } from '../transplant/until-deleted.ts';
import { fileArchive } from './file.ts';
import type { RestoreFlags } from './options.ts';
import { bucketFor, keyFor } from './place.ts';

export function restoreBackup(flags: RestoreFlags, namesNamespace: boolean): Promise<void> {
  const { timeout } = flags;
  return withManagement(flags, async (management) => {
    const { archive, key, held, plan } = await prepare(management, flags, namesNamespace).catch(
      (error: unknown) => {
        throw new Error(`cannot restore: ${messageOf(error).replace(/\.$/, '')}\nNothing was changed.`, {
          cause: error,
        });
      },
    );
    const ref = held.cluster.metadata;
    print(`${archive.name} is whole. It holds ${keyOf(ref)} as of ${held.takenAt}.`);
    if (held.revision === undefined) print('Its etcd is external: only keys and specs are restored.');
    for (const line of [...plan.consequences.lines, ...plan.clashes]) print(line);
    if (flags.dryRun) return;

    try {
      if (plan.replacesAnother) await removeOther(management, plan, timeout);
      await plant(management, held, plan, { id: randomUUID(), keepsSleep: false, timeout });
      await deliver(management, ref, () => snapshotIn(archive, key, held), timeout);
    } catch (error) {
      throw new Error(`${messageOf(error)}\nThe restore is unfinished. Run the same command again.`, {
        cause: error,
      });
    }
    print(`Restored ${keyOf(ref)}`);
    if (flags.wait)
      await waitUntilReady(management, { cluster: ref, pools: await poolRefs(management, ref), timeout });
  });
}

async function prepare(
  management: Management,
  flags: RestoreFlags,
  namesNamespace: boolean,
): Promise<{ archive: Archive; key: Buffer; held: Contents; plan: Plan }> {
  const archive = await (flags.file === undefined
    ? chosenInBucket(management, flags)
    : fileArchive(flags.file));
  const key = await keyFor(management, flags);
  const held = await abortable(verify(archive, key), management.signal);
  const { name, namespace } = held.cluster.metadata;
  if (
    (flags.name ?? name) !== name ||
    ((namesNamespace || flags.file === undefined) && flags.namespace !== namespace)
  )
    throw new Error(
      `${archive.name} is a backup of ${namespace}/${name}, and a cluster is restored under its own name`,
    );

  const plan = await planFor(management, held, { address: flags.externalApiServerAddress, isMove: false });
  if (plan.live && !flags.force && (plan.replacesAnother || !isUnfinished(plan.live)))
    throw new Error(
      plan.replacesAnother
        ? `another cluster has the name ${namespace}/${name}. With --force it is deleted, with its machines and data`
        : `${namespace}/${name} exists. With --force it is overwritten, and what it has stored since ${held.takenAt} is lost`,
    );
  return { archive, key, held, plan };
}

async function chosenInBucket(management: Management, flags: RestoreFlags): Promise<Archive> {
  const { name, namespace, backup } = flags;
  if (!name) throw new Error('give --file, or the --name of the cluster to look for in a bucket');
  const bucket = await bucketFor(management, flags, { name, namespace });
  const all = await bucket.list();
  // The newest could be that of an empty cluster which was made in place of the lost one.
  if (backup === undefined && new Set(all.map(({ cluster }) => cluster)).size > 1)
    throw new Error(
      `${bucket.urlOf()} has backups of several clusters of this name. Choose one with --backup`,
    );
  const chosen = all.findLast(
    (each) => backup === undefined || [each.name, bucket.urlOf(each.name)].includes(backup),
  );
  if (chosen) return bucket.archive(chosen);
  throw new Error(`there is no backup ${backup ? `${backup} ` : ''}in ${bucket.urlOf()}`);
}

async function removeOther(
  management: Management,
  { cluster: { metadata }, live }: Plan,
  timeout: Duration,
): Promise<void> {
  await management.client.delete(hostedClusters, metadata, {
    uid: live?.metadata.uid,
    signal: management.signal,
  });
  await untilDeleted(management, metadata, timeout);
}
