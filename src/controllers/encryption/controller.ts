import { isDeepStrictEqual } from 'node:util';
import { isTrue, no, type Verdict, yes } from '../../api/conditions.ts';
import { encryptionConditions, type EncryptionState, type EncryptionStatus } from '../../api/encryption.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import { isStopped } from '../../api/sleep.ts';
import { kubeApiserver } from '../../control-plane/components/kube-apiserver.ts';
import { isKmsName } from '../../control-plane/encryption/keys.ts';
import { keysInUse } from '../../control-plane/encryption/plan.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { isHeld } from '../hold.ts';
import { controlPlaneIn } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { checkKms } from './kms-reports.ts';
import { Rewriting } from './rewriting.ts';

const fieldManager = 'hypershift-encryption';

// No watch tells whether a KMS answers.
const checkMs = { healthy: 30_000, waiting: 2000 };

/** Writes stored data again under a new key, and watches over KMS keys. Its key is the control-plane namespace. */
export function encryptionController(context: Context): Controller {
  const { caches, guests } = context;
  const passes = new Map<string, Rewriting>();
  const controller = controllerOf(context, {
    name: 'encryption',
    workers: 256,
    restMs: 100,
    reconcile: async (namespace, current) => {
      const object = controlPlaneIn(caches, namespace);
      const state = object?.status?.state?.encryption;
      if (state?.stage !== 'Migrating') passes.delete(namespace);
      // What was last seen of a KMS stands while no plug-in runs.
      if (isStopped(object?.status?.state)) return undefined;
      if (state) return reconcile(current, object, state, passes);
      if (object)
        await writeStatus(
          current,
          caches.controlPlanes,
          object,
          { secretEncryption: undefined, conditions: [] },
          fieldManager,
        );
      return undefined;
    },
  });
  const relevant = (object: HostedControlPlane | undefined): unknown => [
    object?.metadata.generation,
    isTrue(object, 'ReconciliationActive'),
    object?.status?.state?.encryption,
    isStopped(object?.status?.state),
  ];
  caches.controlPlanes.onChange((object, previous, deleted) => {
    if (deleted || !isDeepStrictEqual(relevant(object), relevant(previous)))
      controller.enqueue(object.metadata.namespace ?? '');
  });
  caches.pods.onChange(
    ({ metadata }) =>
      metadata.labels?.[labels.component] === kubeApiserver.name &&
      controller.enqueue(metadata.namespace ?? ''),
  );
  guests.on('opened', (namespace) => controller.enqueue(namespace));
  return controller;
}

async function reconcile(
  context: Context,
  object: HostedControlPlane,
  state: EncryptionState,
  passes: Map<string, Rewriting>,
): Promise<Result> {
  const { namespace = '', uid } = object.metadata;
  const { stage, writer, staged, epoch } = state;
  let pass: Rewriting | undefined;
  const guest = context.guests.get(namespace);
  if (stage === 'Migrating' && guest && !isHeld(context, object)) {
    const { openShiftAPI } = object.spec;
    const id = `${uid} ${epoch} ${openShiftAPI}`;
    pass = passes.get(namespace);
    if (pass?.id !== id) passes.set(namespace, (pass = new Rewriting(id, openShiftAPI)));
    await pass.step(guest.client, context.signal);
  }
  const kmsKeys = [...keysInUse(state), staged ?? ''].filter(isKmsName);
  const kms = kmsKeys.length > 0 ? await checkKms(context, namespace, kmsKeys) : undefined;
  const secretEncryption: EncryptionStatus = {
    stage,
    activeKey: writer,
    targetKey: staged,
    workingKeys: kms?.workingKeys.length ? kms.workingKeys : undefined,
    rewrite: pass
      ? { epoch, objects: pass.objects, complete: pass.complete }
      : object.status?.secretEncryption?.rewrite,
  };
  const conditions = [progress(state, pass), ...(kms ? [kms.verdict] : [])];
  await writeStatus(
    context,
    context.caches.controlPlanes,
    object,
    { secretEncryption, conditions },
    fieldManager,
  );
  if (pass && !pass.complete) return { requeueAfterMs: pass.obstacle ? checkMs.waiting * 5 : 1 };
  return (
    kms && {
      requeueAfterMs: kms.workingKeys.length === new Set(kmsKeys).size ? checkMs.healthy : checkMs.waiting,
    }
  );
}

function progress({ stage, writer, staged }: EncryptionState, pass: Rewriting | undefined): Verdict {
  const type = encryptionConditions.upToDate;
  const obstacle = pass?.obstacle ? `, but ${pass.obstacle}. An admission webhook may be in the way` : '';
  const messages = {
    ReadOnlyDeploy: `Waiting until every API server can read with ${staged}`,
    WritePromote: `Waiting until every API server writes with ${writer}`,
    Migrating: `Written again with ${writer}: ${pass?.objects ?? 0} objects so far${obstacle}`,
  };
  return stage === 'Completed'
    ? yes(type, 'AsExpected', `Every Secret and ConfigMap is stored under ${writer}`)
    : no(type, stage, messages[stage]);
}
