import { no, unknown, type Verdict, yes } from '../../../api/conditions.ts';
import type { ControlPlane } from '../../../control-plane/control-plane.ts';
import type { Reading } from '../../../guest/manifests.ts';
import { isRecord } from '../../../kube/json.ts';
import { firstFew } from '../../verdicts.ts';
import { failedVerdict, unservedVerdict } from '../keeper.ts';
import { networkFiles } from './readings.ts';
import type { Outcome } from './synchronise.ts';

export const addonsCondition = 'AddonsApplied';
const networkCondition = 'NetworkManifestsSupplied';

export const noAddons = yes(addonsCondition, 'NoAddons');

export function invalidVerdict(problem: string): Verdict {
  const effect = 'Until that is put right, no add-on is applied or removed.';
  return no(addonsCondition, 'InvalidManifest', `${problem} ${effect}`);
}

export function outcomeVerdict({ failures, unserved, spared }: Outcome): Verdict {
  if (failures.length > 0) return failedVerdict(addonsCondition, failures);
  if (unserved.length > 0) return unservedVerdict(addonsCondition, unserved);
  if (spared.length === 0) return yes(addonsCondition);
  const message = `In no add-on any more, and left for you to delete with the data in it: ${firstFew(spared)}.`;
  return yes(addonsCondition, 'DataLeftInPlace', message);
}

export function networkVerdict(controlPlane: ControlPlane, reading: Reading): Verdict {
  const { spec, network, nodeRelease } = controlPlane;
  const { networkType } = spec.networking;
  if (spec.adoption)
    return yes(networkCondition, 'Adopted', 'The cluster keeps the pod network that it came with.');
  if (network.builtin) return yes(networkCondition, 'BuiltinNetwork');
  if (networkFiles(controlPlane).length > 0) return yes(networkCondition, 'FromRelease');
  if ('problem' in reading) return unknown(networkCondition, 'InvalidManifest', `See ${addonsCondition}.`);

  // Which add-on is a network cannot be told. But until there is one, only pods on the host's network can start.
  const starter = reading.manifests.find(({ object }) => usesHostNetwork(object));
  if (starter) return yes(networkCondition, 'FromAddons');
  const fix =
    'Nodes stay NotReady until there is a pod network. Add a ConfigMap with its manifests to spec.addons, or install it yourself.';
  if (reading.manifests.length > 0) {
    const doubt = `networkType is ${networkType}, and no add-on has a pod with hostNetwork, as a pod network would.`;
    return unknown(networkCondition, 'NoHostNetworkPod', `${doubt} ${fix}`);
  }
  const lack = `networkType is ${networkType}, and no manifests for it were supplied, by the release ${nodeRelease.name} or by spec.addons.`;
  return no(networkCondition, 'NoManifests', `${lack} ${fix}`);
}

/** For a pod, and for whatever has a template of one. */
function usesHostNetwork(value: unknown): boolean {
  if (!isRecord(value) || !isRecord(value['spec'])) return false;
  return value['spec']['hostNetwork'] === true || usesHostNetwork(value['spec']['template']);
}
