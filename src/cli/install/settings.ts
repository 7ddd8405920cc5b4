import { cidrProblem } from '../../api/network-validation.ts';
import type { OperatorSettings } from '../../install/operator.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { parseReference } from '../../oci/reference.ts';
import { parseRegistryOverrides } from '../../release/image-rewriting.ts';
import { defaultOwnImage } from '../../release/own-image.ts';
import { parseReleaseInfo } from '../../release/release-info.ts';
import { blameFlag } from '../blame-flag.ts';
import type { InstallFlags } from './options.ts';
import { pullSecretNameOf } from './pull-secret.ts';

/** What a ConfigMap holds, less room for its key. */
const maxReleaseInfoBytes = 1_000_000;

/** Refuses here what would keep the operator from starting. */
export async function operatorSettings(flags: InstallFlags): Promise<OperatorSettings> {
  const {
    hypershiftImage: image = defaultOwnImage,
    controlPlaneOperatorImage,
    releaseInfo,
    replicas = 2,
    rolloutBatchSize,
  } = flags;
  if (replicas < 0) throw new Error('--replicas: must be 0 or more');
  await blameFlag('--hypershift-image', () => parseReference(image));
  if (controlPlaneOperatorImage)
    await blameFlag('--control-plane-operator-image', () => parseReference(controlPlaneOperatorImage));
  if (rolloutBatchSize !== undefined && rolloutBatchSize < 1)
    throw new Error('--rollout-batch-size: must be 1 or more. To hold a rollout: hypershift rollout pause');
  return {
    namespace: flags.namespace,
    shard: flags.shard,
    image,
    pullSecret: pullSecretNameOf(flags),
    replicas: flags.development ? 0 : replicas,
    imagePullPolicy: flags.imagePullPolicy,
    allowCIDRs: checkedRanges('--allow-cidr', flags.allowCidr),
    denyCIDRs: checkedRanges('--deny-cidr', flags.denyCidr),
    assignsUserIDs: flags.assignedUserIds ?? false,
    controlPlaneOperatorImage: controlPlaneOperatorImage || undefined,
    registryOverrides: await blameFlag('--registry-overrides', () =>
      parseRegistryOverrides(flags.registryOverrides?.join(',') ?? ''),
    ),
    releaseInfo: releaseInfo
      ? await blameFlag('--release-info', () => readReleaseInfo(releaseInfo))
      : undefined,
    rolloutBatchSize,
    rolloutTimeout: flags.rolloutTimeout?.text,
    sharedRouter: flags.sharedRouter,
  };
}

function checkedRanges(flag: string, cidrs: string[] = []): string[] {
  const problem = cidrs.map(cidrProblem).find(Boolean);
  if (problem) throw new Error(`${flag}: ${problem}`);
  return cidrs;
}

async function readReleaseInfo(path: string): Promise<string> {
  const text = await readTextFile(path, maxReleaseInfoBytes);
  await blameFlag(path, () => parseReleaseInfo(text));
  return text;
}
