import { cidrProblem } from '../../api/network-validation.ts';
import type { OperatorSettings } from '../../install/operator.ts';
import { messageOf } from '../../kube/errors.ts';
import { parseReference } from '../../oci/reference.ts';
import type { InstallFlags } from './options.ts';

export function operatorSettings(flags: InstallFlags): OperatorSettings {
  try {
    parseReference(flags.hypershiftImage);
  } catch (error) {
    throw new Error(`--hypershift-image: ${messageOf(error)}`, { cause: error });
  }
  return {
    namespace: flags.namespace,
    image: flags.hypershiftImage,
    imagePullPolicy: flags.imagePullPolicy,
    allowCIDRs: checkedRanges('--allow-cidr', flags.allowCidr),
    denyCIDRs: checkedRanges('--deny-cidr', flags.denyCidr),
    assignsUserIDs: flags.assignedUserIds ?? false,
  };
}

function checkedRanges(flag: string, cidrs: string[] = []): string[] {
  const problem = cidrs.map(cidrProblem).find(Boolean);
  if (problem) throw new Error(`${flag}: ${problem}`);
  return cidrs;
}
