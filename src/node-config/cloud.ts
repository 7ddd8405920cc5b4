// What a kubelet needs where a cloud controller manager initialises its node.
import type { NodeFile } from './ignition.ts';

export interface Cloud {
  /** Where a node learns its name and provider ID. Without it, the name is the host's. */
  metadata?: 'EC2' | undefined;
}

const launcher = '/etc/kubernetes/with-ec2-identity.sh';

function ec2Script(namesAddress: boolean): string {
  const nodeIP = namesAddress ? ' --node-ip="$address"' : '';
  return `# Runs the kubelet under the name and the provider ID that EC2 knows this instance by.
set -eu
endpoint=\${AWS_EC2_METADATA_SERVICE_ENDPOINT:-http://169.254.169.254}
ask() {
  path=$1
  shift
  curl --fail --silent --show-error --globoff --noproxy '*' --max-time 5 "$@" "\${endpoint%/}/latest/$path"
}
token=$(ask api/token --request PUT --header 'X-aws-ec2-metadata-token-ttl-seconds: 60')
metadata() {
  echo "X-aws-ec2-metadata-token: $token" | ask "meta-data/$1" --header @-
}
id=$(metadata instance-id)
zone=$(metadata placement/availability-zone)
region=$(metadata placement/region)
# This ends in the domains of the VPC's DHCP options. The private DNS name always ends in the region's.
name=$(metadata local-hostname)
domain=$region.compute.internal
[ "$region" != us-east-1 ] || domain=ec2.internal
${namesAddress ? 'address=$(metadata local-ipv4)\n' : ''}exec "$@" --hostname-override="\${name%%[. ]*}.$domain" --provider-id="aws:///$zone/$id"${nodeIP}
`;
}

/**
 * `launch` goes before the kubelet's command, and `flags` after it. Without --node-ip a node has no address until
 * the cloud controller gives it one, and so no pod network, logs or exec.
 */
export function cloudKubelet(
  cloud: Cloud | undefined,
  { hasNodeIP }: { hasNodeIP: boolean },
): { launch: string[]; flags: string[]; files: NodeFile[] } {
  if (!cloud) return { launch: [], flags: [], files: [] };
  const flags = ['--cloud-provider=external'];
  if (cloud.metadata === 'EC2')
    return {
      launch: ['/bin/sh', launcher],
      flags,
      files: [{ path: launcher, contents: ec2Script(!hasNodeIP) }],
    };
  // The unspecified address stands for the one on the default route.
  return { launch: [], flags: hasNodeIP ? flags : [...flags, '--node-ip=0.0.0.0'], files: [] };
}
