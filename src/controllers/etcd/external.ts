// An etcd that the user runs is only ever read.
import { findCondition, no, yes, type Verdict } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { etcdEndpoints, etcdPrefix } from '../../api/spec/etcd.ts';
import { externalEtcd } from '../../control-plane/identity-roles.ts';
import { inputsOf } from '../../control-plane/inputs.ts';
import { probe } from '../../etcd/probe.ts';
import type { Result } from '../../kube/controller.ts';
import type { Context } from '../context.ts';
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

async function verdictOn(
  { caches, dialler, signal }: Context,
  { metadata, spec }: HostedControlPlane,
): Promise<Verdict> {
  const values = inputsOf(spec, secretsIn(caches, metadata.namespace ?? ''))?.[externalEtcd.role]?.values;
  if (!values) return no(type, 'WaitingForAvailable', 'Waiting for the copy of the client Secret');
  const { [externalEtcd.ca]: ca = '', [externalEtcd.cert]: cert = '', [externalEtcd.key]: key = '' } = values;

  const urls = etcdEndpoints(spec);
  const results = await Promise.all(
    urls.map(async (url) => {
      const failure = await probe(url, etcdPrefix(spec), { tls: { ca, cert, key }, dialler, signal });
      return failure ? [{ url, ...failure }] : [];
    }),
  );
  const failures = results.flat();
  const causes = failures.map(({ url, cause }) => `${url}: ${cause}`).join('; ');
  if (failures.length === 0) return yes(type, 'QuorumAvailable');
  // The API server uses whichever members answer.
  if (failures.length < urls.length)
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
