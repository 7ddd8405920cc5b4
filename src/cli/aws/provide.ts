// Makes a new cluster's resources in AWS, and removes them again if the cluster does not come to exist.
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { Aws } from '../../platforms/aws/aws.ts';
import { accountOf } from '../../platforms/aws/iam/caller.ts';
import { createIam, existingIam, trustsOtherIssuer } from '../../platforms/aws/iam/create.ts';
import { destroyIam } from '../../platforms/aws/iam/destroy.ts';
import { checkInfra, createInfra, existingInfra } from '../../platforms/aws/infra/create.ts';
import { destroyInfra } from '../../platforms/aws/infra/destroy.ts';
import { cannotCreate } from '../create/conflicts.ts';
import { interruptSignal } from '../interrupt.ts';
import type { Management } from '../management-cluster.ts';
import { note, print } from '../terminal.ts';
import { openAccount } from './account.ts';
import type { ClusterPlan, Flags } from './cluster-plan.ts';
import { findIssuer } from './requests.ts';
import { clusterSharing } from './sharing.ts';

interface Job {
  management: Management;
  flags: Flags;
  plan: ClusterPlan;
  draft: HostedCluster;
}

type Kind = 'iam' | 'infra';

export async function provide(
  job: Job,
  create: (made: Pick<ClusterPlan, 'infra' | 'iam'>) => Promise<void>,
): Promise<void> {
  const { management, flags, plan, draft } = job;
  const { toMake } = plan;
  const { infraID, region } = plan.infra;
  const rival = await clusterSharing(management, draft.metadata, infraID);
  if (rival) {
    const cause = `the cluster ${keyOf(rival.metadata)} has the infra ID ${infraID}`;
    throw cannotCreate(draft, cause, 'Give each cluster its own, since deletion goes by it.');
  }
  if (!toMake.infra && !toMake.iam) return create(plan);

  const issuerURL = toMake.iam && (await findIssuer(flags, infraID));
  const aws = await openAccount({ ...flags, region }, management.signal);
  if (toMake.infra) await checkInfra(aws, toMake.infra);
  if (issuerURL && (await trustsOtherIssuer(aws, infraID, issuerURL))) {
    const cause = `the roles of the infra ID ${infraID} trust another issuer than ${issuerURL}`;
    throw cannotCreate(draft, cause, 'A cluster elsewhere may be using them. Choose another infra ID.');
  }
  if (draft.spec.fips && !draft.spec.platform.aws?.serviceEndpoints?.length) await requireFips(aws, draft);
  const isNew = {
    infra: toMake.infra && !(await existingInfra(aws, infraID)),
    iam: toMake.iam && !(await existingIam(aws, infraID)),
  };
  // Whoever has to clean up after a crash needs this.
  print(`Creating the resources with the infra ID ${infraID} in ${region}.`);
  const begun: Kind[] = [];
  try {
    if (isNew.infra) begun.unshift('infra');
    const infra = toMake.infra ? await createInfra(aws, toMake.infra, print) : plan.infra;
    if (isNew.iam) begun.unshift('iam');
    const options = toMake.iam && { ...toMake.iam, issuerURL, localZoneID: infra.localZoneID };
    return await create({ infra, iam: options ? await createIam(aws, options, print) : plan.iam });
  } catch (error) {
    const outcome = begun.length > 0 ? `\n${await rollBack(job, aws, begun, error)}` : '';
    throw new Error(messageOf(error) + outcome, { cause: error });
  }
}

/** Most regions have no FIPS endpoints, and `fips` cannot be changed afterwards. */
async function requireFips({ access }: Aws, draft: HostedCluster): Promise<void> {
  await accountOf(new Aws({ ...access, fips: true, noRetries: true })).catch((error: unknown) => {
    const cause = `the FIPS endpoint of STS in ${access.region} cannot be used: ${messageOf(error)}`;
    throw cannotCreate(draft, cause, 'Choose a region that has one, or give --service-endpoint.');
  });
}

/** Says what became of the resources. */
async function rollBack(
  { management, flags, plan, draft }: Job,
  failed: Aws,
  kinds: Kind[],
  cause: unknown,
): Promise<string> {
  const { infraID, region } = plan.infra;
  const commands = kinds.map(
    (kind) => `\n  hypershift destroy ${kind} aws --infra-id ${infraID} --region ${region}`,
  );
  const kept = `Go on by running the command again with --infra-id ${infraID}, or remove them with:${commands.join('')}`;
  if (flags.preserveInfraOnFailure) return `The resources in AWS were kept. ${kept}`;

  // The first interrupt may be what failed, and a second one ends this.
  const signal = interruptSignal();
  const aws = new Aws({ ...failed.access, signal });
  try {
    // The reply to the last write may have been lost.
    const live = await management.client.get(hostedClusters, draft.metadata, { signal });
    if (live?.spec.infraID === infraID)
      return 'The HostedCluster exists all the same, so nothing was removed.';
    note(`Rolling back, because of: ${messageOf(cause)}`);
    for (const kind of kinds) await (kind === 'iam' ? destroyIam : destroyInfra)(aws, { infraID }, note);
    return 'What the command had made in AWS has been removed.';
  } catch (error) {
    return `The resources in AWS were not all removed: ${messageOf(error)}\n${kept}`;
  }
}
