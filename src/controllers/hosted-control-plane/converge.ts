import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane, HostedControlPlaneSpec } from '../../api/hosted-control-plane.ts';
import { hasSuppliedCertificates } from '../../api/pki-settings.ts';
import { kubeApiserver } from '../../control-plane/components/kube-apiserver.ts';
import { openShiftApiserver } from '../../control-plane/components/openshift-apiserver.ts';
import { publicationOf } from '../../control-plane/control-plane.ts';
import { endpointsOf } from '../../control-plane/publishing.ts';
import { answeredAtBirth } from '../../control-plane/rotation/plan.ts';
import type { Context } from '../context.ts';
import { copySupplied, followSuppliedSigner } from './certificates.ts';
import { followSleep } from './dormancy.ts';
import { advanceEncryption, ensureEncryptionKeys } from './encryption.ts';
import { ensureKeys } from './keys.ts';
import { publish } from './publishing.ts';
import { applyControlPlane } from './rollout.ts';
import { advanceRotation, stageKeys } from './rotation.ts';
import { followSpec } from './state.ts';
import { ensureVolumes } from './volumes.ts';
import { followZones } from './zones.ts';

/** What one reconciliation has come to. It is reported even if a later step fails. */
export interface Work {
  object: HostedControlPlane;
  state: ControlPlaneState;
  /** Whether the workloads have been brought in line with the state. */
  applied: boolean;
  /** Undefined unless supplied certificates have been checked. */
  certificateProblems?: string[];
}

/** `record` writes the state to the object's status, if it has changed. */
export async function converge(context: Context, work: Work, record: () => Promise<void>): Promise<void> {
  const failure = await prepare(context, work);
  // Nothing is used before it is on record.
  await record();
  // Certificates need the addresses.
  if (endpointsOf(publicationOf(work.object, work.state))) await run(context, work);
  if (failure) throw failure;
}

/** Makes the addresses, keys and volumes. Returns a failure that need not stop the rest. */
async function prepare(context: Context, work: Work): Promise<Error | undefined> {
  const { object } = work;
  const isNew = !work.state.image;
  const state = {
    ...followSpec(work.state, object, context.ownImage),
    ...(isNew && { ...answeredAtBirth(object.spec), ...restoreAtBirth(object.spec) }),
  };
  work.state = await ensureEncryptionKeys(context, object, state, isNew);
  // Early, because a load balancer takes longest.
  const published = await publish(context, object, work.state);
  work.state = followZones(context.caches, object, published.state);
  if (hasSuppliedCertificates(object.spec)) work.state = { ...work.state, suppliedCertificates: true };
  else {
    work.state = { ...work.state, keys: await ensureKeys(context, object, work.state) };
    work.state = await stageKeys(context, object, work.state);
  }
  work.state = await ensureVolumes(context, object, work.state);
  work.state = followSleep(context, object, work.state);
  return published.failure;
}

/** Nothing tells what revision the snapshot's cluster has reached since, so this is a guess far on the safe side. */
function restoreAtBirth({ etcd }: HostedControlPlaneSpec): Pick<ControlPlaneState, 'restore'> {
  const isAsked = etcd.managed?.storage.restoreSnapshotURL?.length;
  return isAsked ? { restore: { id: 'url', fromURL: true, revisionBump: String(1e9) } } : {};
}

async function run(context: Context, work: Work): Promise<void> {
  const { caches } = context;
  const { object } = work;
  const isSupplied = hasSuppliedCertificates(object.spec);
  if (isSupplied) {
    const { problems, isWhole } = await copySupplied(context, object);
    work.certificateProblems = problems;
    if (!isWhole) return;
  }
  const { applied, unsettled } = await applyControlPlane(context, object);
  work.applied = applied;
  const rolledOut = unsettled.length === 0;
  if (![kubeApiserver, openShiftApiserver].some(({ name }) => unsettled.includes(name)))
    work.state = await advanceEncryption(context, object, work.state);
  if (isSupplied && rolledOut) work.state = followSuppliedSigner(caches, object, work.state);
  work.state = advanceRotation(caches, object, work.state, rolledOut);
}
