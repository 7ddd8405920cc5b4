import { findCondition } from '../../api/conditions.ts';
import { controlPlaneNamespace } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { revocationOf } from '../../controllers/node-pool/revision.ts';
import { expiryOf, readTokens, revisionObjectName } from '../../controllers/node-pool/token-secret.ts';
import { isRevoked } from '../../controllers/node-pool/tokens.ts';
import { keyOf } from '../../kube/keys.ts';
import { secrets, type Secret } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { sleep } from '../../kube/waiting.ts';
import { cloudInitUserData } from '../../node-config/cloud-init.ts';
import {
  requireCluster,
  requireInstalled,
  requirePool,
  withManagement,
  type Management,
} from '../management-cluster.ts';
import { warn } from '../terminal.ts';
import type { UserDataFlags } from './options.ts';
import { warnOfMissingMachineNetwork } from './warnings.ts';

/** A script may ask straight after it made or changed the pool. */
const patience = { attempts: 20, ms: 250 };

export function createUserData(flags: UserDataFlags): Promise<void> {
  const ref = { namespace: flags.namespace, name: flags.nodepool };
  return withManagement(flags, async (management) => {
    await requireInstalled(management);
    for (let attempt = 1; ; attempt++) {
      const pool = await requirePool(management, ref, flags.name);
      const cluster = await requireCluster(management, { ...ref, name: pool.spec.clusterName });
      const found = await userDataOf(management, pool);
      if (typeof found !== 'string') {
        warnOfMissingMachineNetwork(cluster);
        warnOfEarlierRevision(pool);
        process.stderr.write(`It works until ${found.expires}.\n`);
        process.stdout.write(
          flags.format === 'cloud-init' ? cloudInitUserData(found.value) : `${found.value}\n`,
        );
        return;
      }
      if (attempt === patience.attempts)
        throw new Error(`the NodePool ${keyOf(ref)} has no usable user data: ${found}`);
      await sleep(patience.ms, management.signal);
    }
  });
}

/** Or why there is none. */
async function userDataOf(
  { client, signal }: Management,
  pool: NodePool,
): Promise<{ value: string; expires: string | undefined } | string> {
  const { metadata, spec, status } = pool;
  const ready = findCondition(pool, 'Ready');
  if (ready?.observedGeneration !== metadata.generation)
    return 'the operator has not reported on this spec yet';
  const hold = findCondition(pool, 'ReconciliationActive')?.message;
  if (!status?.revision) return hold || ready?.message || 'the operator has not made it yet';

  const namespace = controlPlaneNamespace({ namespace: metadata.namespace, name: spec.clusterName });
  const read = (kind: 'token' | 'user-data'): Promise<Secret | undefined> =>
    client.get(
      secrets,
      { namespace, name: revisionObjectName(kind, metadata.name, status.revision ?? '') },
      { signal },
    );
  const [tokens, value] = [readTokens(await read('token')), secretValue(await read('user-data'), 'value')];
  const works = tokens && tokens.current.expires > Date.now() && !isRevoked(tokens, revocationOf(pool));
  return works && value?.includes(btoa(tokens.current.ignition))
    ? { value, expires: expiryOf(tokens.current) }
    : `its token has expired or is revoked, and there is no new one yet. ${hold}`.trim();
}

function warnOfEarlierRevision(pool: NodePool): void {
  const checks = ['ValidConfiguration', 'ValidReleaseImage', 'ValidMachineConfig'].map((type) =>
    findCondition(pool, type),
  );
  const failed = checks.find((each) => each?.status !== 'True');
  if (failed) warn(`this is the pool's last valid revision. ${failed.message}`);
}
