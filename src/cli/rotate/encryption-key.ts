import { findCondition } from '../../api/conditions.ts';
import { encryptionConditions } from '../../api/encryption.ts';
import { hostedClusters } from '../../api/hosted-cluster.ts';
import { deploymentAnnotation } from '../../api/hypershift-deployment.ts';
import { encryptionKeyName, randomName } from '../../api/names.ts';
import { nameOf, newAescbcKey } from '../../control-plane/encryption/keys.ts';
import { keyOf } from '../../kube/keys.ts';
import { secrets } from '../../kube/resources.ts';
import { withManagement } from '../management-cluster.ts';
import { markedMetadata } from '../marks.ts';
import { print } from '../terminal.ts';
import { cannotRotate, clusterToRotate, follow } from './cluster.ts';
import type { RotateFlags } from './options.ts';

export function rotateEncryptionKey(flags: RotateFlags): Promise<void> {
  return withManagement(flags, async (management) => {
    const { client, signal } = management;
    const cluster = await clusterToRotate(management, flags);
    const { metadata, spec } = cluster;
    const deployment = metadata.annotations?.[deploymentAnnotation];
    if (deployment)
      throw cannotRotate(
        cluster,
        `the HypershiftDeployment ${deployment} would undo it. Name a new key in its spec.hostedClusterSpec.secretEncryption`,
      );
    if (spec.secretEncryption?.kms)
      throw cannotRotate(cluster, 'its keys are in a KMS. Name another in spec.secretEncryption.kms');
    if (spec.adoption?.encryptionConfiguration?.name)
      throw cannotRotate(cluster, 'its keys are in spec.adoption.encryptionConfiguration. Change them there');

    const name = randomName(encryptionKeyName(metadata.name), 253);
    const secret = await client.create(secrets, newAescbcKey(markedMetadata(name, metadata)), { signal });
    const secretEncryption = { type: 'aescbc', aescbc: { activeKey: { name }, generateActiveKey: null } };
    await client.patch(hostedClusters, metadata, { spec: { secretEncryption } }, { signal });
    print(`Encrypting the data of ${keyOf(metadata)} with the new key in Secret ${name}.`);
    const old = spec.secretEncryption?.aescbc?.activeKey.name;
    if (old)
      print(
        `Secret ${old} is no longer used. Keep it for as long as you keep backups of etcd from before now.`,
      );

    const wanted = nameOf({ provider: 'aescbc', secret: secret.data?.['key'] ?? '' });
    await follow(management, flags, 'the new key', (live) => {
      const { stage, writer } = live.status?.state?.encryption ?? {};
      const condition = findCondition(live, encryptionConditions.upToDate);
      const done = stage === 'Completed' && writer === wanted;
      const progress = condition?.status === 'False' ? condition.message : 'waiting for the operator';
      return { name: 'encryption key', done, message: done ? 'replaced' : progress };
    });
  });
}
