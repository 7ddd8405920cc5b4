import { cidrProblem } from '../../api/network-validation.ts';
import type { OperatorSettings } from '../../install/operator.ts';
import type { InstallFlags } from './options.ts';

export function operatorSettings(flags: InstallFlags): OperatorSettings {
  if (!/^[a-zA-Z0-9[][\w.:/@[\]-]*$/.test(flags.hypershiftImage) || flags.hypershiftImage.includes('://')) {
    const given = JSON.stringify(flags.hypershiftImage);
    throw new Error(`--hypershift-image: ${given} is not an image name, such as example.com/hypershift:1.0`);
  }
  return {
    namespace: flags.namespace,
    image: flags.hypershiftImage,
    imagePullPolicy: flags.imagePullPolicy,
    allowCIDRs: checkedRanges('--allow-cidr', flags.allowCidr),
    denyCIDRs: checkedRanges('--deny-cidr', flags.denyCidr),
  };
}

function checkedRanges(flag: string, cidrs: string[] = []): string[] {
  const problem = cidrs.map(cidrProblem).find(Boolean);
  if (problem) throw new Error(`${flag}: ${problem}`);
  return cidrs;
}
