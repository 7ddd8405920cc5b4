// The default storage class: each volume is a folder on the disk of the node that first needed it.
import { chmod, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Controller } from '../../kube/controller.ts';
import { EventRecorder } from '../../kube/events.ts';
import { Informer } from '../../kube/informer.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import {
  manifest,
  type PersistentVolumeClaim,
  persistentVolumeClaims,
  persistentVolumes,
  storageClasses,
} from '../../kube/resources.ts';
import { hostLabel } from '../../kube/well-known-labels.ts';
import { rootOf } from '../instance/instance.ts';
import { pathIn } from '../layout.ts';
import { namesIn } from '../linux/files.ts';
import { provisioner } from '../storage-class.ts';
import { type Daemon, fieldManager } from './context.ts';

const provisionedBy = 'pv.kubernetes.io/provisioned-by';
const volumeFolder = '/var/lib/volumes';

export async function provideVolumes(daemon: Daemon): Promise<void> {
  const { home, client, log, signal } = daemon;
  const claims = new Informer(client, persistentVolumeClaims, { log, signal });
  const volumes = new Informer(client, persistentVolumes, { log, signal });
  const events = new EventRecorder(client, fieldManager, log);
  const nodeNames = (): string[] => namesIn(pathIn(home, 'nodes'));
  const folderOf = (node: string, volume: string): string =>
    join(rootOf(pathIn(home, 'nodes', node)), volumeFolder, volume);

  async function provision(claim: PersistentVolumeClaim | undefined): Promise<undefined> {
    if (!claim || claim.spec?.volumeName || claim.metadata.deletionTimestamp) return;
    const { annotations = {}, uid, namespace } = claim.metadata;
    const name = `pvc-${uid}`;
    if (annotations['volume.kubernetes.io/storage-provisioner'] !== provisioner || volumes.get({ name }))
      return;
    const node = nodeNames().find((each) => each === annotations['volume.kubernetes.io/selected-node']);
    if (node === undefined || claim.spec?.volumeMode === 'Block') {
      const message = 'The sandbox provides only Filesystem volumes, in classes with WaitForFirstConsumer.';
      events.record(claim, 'Warning', 'ProvisioningFailed', message);
      return;
    }
    const storageClassName = claim.spec?.storageClassName ?? '';
    const storageClass = await client.get(storageClasses, { name: storageClassName });
    await mkdir(folderOf(node, name), { recursive: true });
    await chmod(folderOf(node, name), 0o777);
    const onNode = { key: hostLabel, operator: 'In', values: [node] };
    const volume = manifest(persistentVolumes, {
      metadata: { name, annotations: { [provisionedBy]: provisioner } },
      spec: {
        storageClassName,
        accessModes: claim.spec?.accessModes,
        capacity: claim.spec?.resources?.requests,
        persistentVolumeReclaimPolicy: storageClass?.reclaimPolicy ?? 'Delete',
        claimRef: {
          apiVersion: claim.apiVersion,
          kind: claim.kind,
          name: claim.metadata.name,
          namespace,
          uid,
        },
        local: { path: join(volumeFolder, name) },
        nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [onNode] }] } },
      },
    });
    volumes.observe(await client.apply(persistentVolumes, volume));
  }

  async function reclaim(name: string): Promise<undefined> {
    const volume = volumes.get({ name });
    if (volume?.metadata.annotations?.[provisionedBy] !== provisioner) return;
    if (volume.status?.phase !== 'Released' || volume.spec?.persistentVolumeReclaimPolicy !== 'Delete')
      return;
    for (const node of nodeNames()) await rm(folderOf(node, name), { recursive: true, force: true });
    await client.delete(persistentVolumes, { name }, { uid: volume.metadata.uid });
  }

  const provisioning = new Controller({
    name: 'provision',
    log,
    reconcile: (key) => provision(claims.get(refOf(key))),
  });
  const reclaiming = new Controller({ name: 'reclaim', log, reconcile: reclaim });
  await volumes.waitForSync(signal);
  claims.onChange((claim) => provisioning.enqueue(keyOf(claim.metadata)));
  volumes.onChange((volume) => reclaiming.enqueue(volume.metadata.name));
  await Promise.all([provisioning.run(signal), reclaiming.run(signal)]);
}
