// An etcd that the user runs is only ever read.
import { findCondition, no, yes, type Verdict } from '../../api/conditions.ts';
import { lastCompleted } from '../../api/history.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { etcdEndpoints, etcdPrefix } from '../../api/spec/etcd.ts';
import { externalEtcd } from '../../control-plane/identity-roles.ts';
import { inputsOf } from '../../control-plane/inputs.ts';
import { probe } from '../../etcd/probe.ts';
import type { Result } from '../../kube/controller.ts';
import type { Context } from '../context.ts';
import { storedRecord } from '../hosted-control-plane/state.ts';
import { secretsIn } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { etcdConditions, fieldManager, nextCheckMs } from './conditions.ts';

const type = etcdConditions.external;

export async function checkExternal(context: Context, object: HostedControlPlane): Promise<Result> {
  const { caches } = context;
  const conditions = [await verdictOn(context, object)];
  const written = await writeStatus(context, caches.controlPlanes, object, { conditions }, fieldManager);
  return { requeueAfterMs: nextCheckMs(findCondition(written, type)) };
}

/** An API server on an empty store would start a new cluster, and its kubelets would end every pod. */
function hasHeldData(object: HostedControlPlane): boolean {
  return (
    object.spec.adoption !== undefined ||
    object.status?.initialized === true ||
    lastCompleted(storedRecord(object).version?.history) !== undefined
  );
}

async function verdictOn({ caches, dialler, signal }: Context, object: HostedControlPlane): Promise<Verdict> {
  const { metadata, spec } = object;
  const values = inputsOf(spec, secretsIn(caches, metadata.namespace ?? ''))?.[externalEtcd.role]?.values;
  if (!values) return no(type, 'WaitingForAvailable', 'Waiting for the copy of the client Secret');
  const { [externalEtcd.ca]: ca = '', [externalEtcd.cert]: cert = '', [externalEtcd.key]: key = '' } = values;

  const access = { tls: { ca, cert, key }, needsData: hasHeldData(object), dialler, signal };
  const urls = etcdEndpoints(spec);
  const results = await Promise.all(
    urls.map(async (url) => {
      const failure = await probe(url, etcdPrefix(spec), access);
      return failure ? [{ url, ...failure }] : [];
    }),
  );
  const failures = results.flat();
  const causes = failures.map(({ url, cause }) => `${url}: ${cause}`).join('; ');
  if (failures.length === 0) return yes(type, 'QuorumAvailable');
  // The API server uses whichever members answer.
  if (failures.length < urls.length && !failures.some(({ forbidden }) => forbidden))
    return yes(type, 'QuorumAvailable', `Not every member serves. ${causes}`);
  return failures.some(({ misconfigured }) => misconfigured)
    ? no(
        type,
        'UnmanagedEtcdMisconfigured',
        `Cannot use etcd at ${causes}. Check spec.etcd.unmanaged and its client Secret.`,
      )
    : no(
        type,
        'EtcdUnreachable',
        `Cannot reach etcd at ${causes}. It must be reachable from the operator and the control plane's pods.`,
      );
}
