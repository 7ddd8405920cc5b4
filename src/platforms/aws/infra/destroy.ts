import { dnsLabelProblem } from '../../../api/syntax.ts';
import type { Aws } from '../aws.ts';
import { type Progress, removeLoadBalancers, removeSecurityGroups, removeVolumes } from '../leftovers.ts';
import { attempts, slowMs } from '../patience.ts';
import { removeZone, zonesToRemove } from './dns-removal.ts';
import { ownedVpcIDs, suspects, tenantsOf } from './foreign.ts';
import { clusterDomain, localDomain } from './options.ts';
import * as removal from './removal.ts';

export interface DestroyOptions {
  infraID: string;
  /** With these, private zones that have the cluster's names and serve only its VPC go even if untagged. */
  name?: string | undefined;
  baseDomain?: string | undefined;
  baseDomainPrefix?: string | undefined;
  keepVolumes?: boolean | undefined;
}

/** A stage starts when those before it have nothing left. */
type Stages = removal.Step[][];

// Instances go first, or a controller on one could replace what is removed.
const workloads: Stages = [
  [removal.removeInstances, removal.removeEndpoints],
  [removal.removeEndpointServices, removeLoadBalancers],
];

const removeAllSecurityGroups: removal.Step = (aws, infraID, progress) =>
  removeSecurityGroups(aws, infraID, () => true, progress);

const network: Stages = [
  [removal.removeNatGateways, removal.removeNetworkInterfaces],
  [removal.removeAddresses, removeAllSecurityGroups, removal.removeRouteTables],
  [removal.removeInternetGateways, removal.removeSubnets],
  [removal.removeVpcs],
  [removal.removeDhcpOptions],
];

const maxSweeps = 5;

/** Removes what the region holds with this infra ID. It can be run again at any point. False if there was nothing. */
export async function destroyInfra(aws: Aws, options: DestroyOptions, progress: Progress): Promise<boolean> {
  const { infraID } = options;
  // EC2's filters read * and ? as wildcards.
  const problem = dnsLabelProblem(infraID);
  if (problem) throw new Error(`infraID: ${problem}`);
  const said = new Set<string>();
  const sayOnce: Progress = (line) => {
    if (!said.has(line)) progress(line);
    said.add(line);
  };
  // What was made a moment ago may be missing from a listing, or unknown to its deletion.
  // So the last sweep must find nothing new.
  for (let count = 1; count <= maxSweeps; count++) {
    const before = said.size;
    const notes = await sweep(aws, options, sayOnce);
    if (said.size > before) continue;
    if (said.size === 0) progress(`Found nothing to remove for ${infraID} in ${aws.region}`);
    for (const note of notes) progress(note);
    return said.size > 0;
  }
  throw new Error(
    `something keeps making resources for ${infraID}; delete its hosted cluster, and try again`,
  );
}

/** Returns notes on what it left alone. */
async function sweep(aws: Aws, options: DestroyOptions, progress: Progress): Promise<string[]> {
  const { infraID, name, baseDomain, baseDomainPrefix, keepVolumes } = options;
  const clear = (stages: Stages): Promise<void> => clearStages(aws, infraID, stages, progress);
  await clear(workloads);

  const vpcIDs = await ownedVpcIDs(aws, infraID);
  // The VPC could not go, and taking its gateways and DNS would only cut these off.
  const tenants = await tenantsOf(aws, infraID, vpcIDs);
  if (tenants.length > 0) {
    throw new Error(
      `cannot remove VPC ${vpcIDs.join(', ')}, which holds what ${infraID} does not own: ${listOf(tenants)}; remove that, and try again`,
    );
  }

  const domains = name ? [localDomain(name)] : [];
  if (name && baseDomain) domains.push(clusterDomain({ name, baseDomain, baseDomainPrefix }));
  const { here, elsewhere } = await zonesToRemove(aws, { infraID, vpcIDs, domains });
  await clear(here.map((zone) => [() => removeZone(aws, zone, progress)]));
  await clear(keepVolumes ? network : [...network, [removeVolumes]]);
  return elsewhere.map(
    ({ id, domain, region }) => `Kept private zone ${id} (${domain}), which is for a VPC in ${region}`,
  );
}

/** Each attempt starts from the first stage, since what blocks a later one may only now be listed. */
async function clearStages(aws: Aws, infraID: string, stages: Stages, progress: Progress): Promise<void> {
  let left: string[] = [];
  for await (const attempt of attempts(aws, slowMs)) {
    left = [];
    for (const steps of stages) {
      for (const step of steps) left.push(...(await step(aws, infraID, progress)));
      if (left.length > 0) break;
    }
    if (left.length === 0) return;
    // The first attempts follow each other within a second.
    if (attempt > 3) progress(`Waiting for ${listOf(left)}`);
  }
  const causes = await suspects(aws, infraID);
  const hint = causes.length > 0 ? `. Look at ${listOf(causes)}` : '';
  throw new Error(
    `cannot remove ${listOf(left)} within ${slowMs / 60_000} minutes${hint}; remove what holds or protects it, and try again`,
  );
}

const maxListed = 8;

function listOf(items: string[]): string {
  const more = items.length - maxListed;
  return items.slice(0, maxListed).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
