import { no, yes } from '../../../api/conditions.ts';
import { messageOf } from '../../../kube/errors.ts';
import type { Context } from '../../context.ts';
import { writeStatus } from '../../status.ts';
import { within } from '../deadline.ts';
import { claim, claims, fieldManager } from './claims.ts';
import { identityVerdict, refusalsOf } from './identities.ts';
import { oidcVerdict, type Publication, publishDocuments } from './oidc.ts';
import type { Subject } from './subject.ts';
import { ensureWorkerGroup } from './worker-group.ts';

const groupCondition = 'AWSDefaultSecurityGroupCreated';
const stepSeconds = 45;

/** Takes every step whatever became of the one before, reports, and returns whether all is well. */
export async function provision(context: Context, subject: Subject): Promise<boolean> {
  const { cluster, controlPlane } = subject;
  const { spec, status } = controlPlane;
  // First, because STS reads the documents to check a token.
  const publication = await within(context, stepSeconds, (step) => publishDocuments(step, subject)).catch(
    (error: unknown): Publication => ({ failure: messageOf(error) }),
  );
  const refusals = await within(context, stepSeconds, (step) => refusalsOf(step, subject));
  if (!refusals.some(({ role }) => role === 'cloud-controller'))
    await claim(context, cluster, claims.leftovers);
  const group = await within(context, stepSeconds, (step) => ensureWorkerGroup(step, subject)).then(
    (id) => ({ id, verdict: yes(groupCondition) }),
    (error: unknown) => ({
      id: status?.platform?.aws?.defaultWorkerSecurityGroupID,
      verdict: no(groupCondition, 'AWSError', messageOf(error)),
    }),
  );
  context.signal.throwIfAborted();

  const conditions = [
    oidcVerdict(spec, publication, refusals),
    identityVerdict(spec, refusals),
    group.verdict,
  ];
  const report = {
    platform: group.id ? { aws: { defaultWorkerSecurityGroupID: group.id } } : undefined,
    publishedKeyIDs: 'failure' in publication ? status?.publishedKeyIDs : publication.keyIDs,
    conditions,
  };
  await writeStatus(context, context.caches.controlPlanes, controlPlane, report, fieldManager);
  return conditions.every((each) => each.status === 'True');
}
