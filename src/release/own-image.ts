declare const HYPERSHIFT_BUILD: string | undefined;

/** The package version and a digest of the programs in our image. The build fills it in. */
export const buildVersion: string = typeof HYPERSHIFT_BUILD === 'string' ? HYPERSHIFT_BUILD : 'unbuilt';

/** No public registry holds our image, so the default is a name that only a mirror can serve. */
export const defaultOwnRepository = 'hypershift.internal/hypershift';
export const defaultOwnImage = `${defaultOwnRepository}:${buildVersion}`;

/** Where our image keeps its programs. It also has `node`, `ip` and `nft` on its PATH, and /usr/bin/nsenter. */
export const programFolder = '/opt/hypershift';

export type Program =
  | 'operator'
  | 'ignition-server'
  | 'tunnel-server'
  | 'tunnel-agent'
  | 'tunnel-client'
  | 'network-agent'
  | 'etcd-gate'
  | 'api-proxy'
  | 'autoscaler'
  | 'node-updater'
  | 'oauth-server'
  | 'image-policy'
  | 'kms-plugin'
  | 'activator'
  | 'usage-meter'
  | 'snapshot-receiver';

// Left to itself, V8 sizes its heap for the whole node. Ours wait for most of their lives, and there are many of them.
const leanFlags = ['--optimize-for-size', '--v8-pool-size=1'];

export function programCommand(program: Program): string[] {
  return ['node', ...leanFlags, `${programFolder}/${program}.mjs`];
}
