// Whose requests count as use of a cluster: anyone's but those of its own parts, its nodes and its pods.

/** What a meter reports. Unless it has been `used`, `idleMs` counts from its start. */
export interface Usage {
  idleMs: number;
  used: boolean;
}

/** The CLI's, where it calls a hosted cluster for a person. */
export const cliUserAgent = 'hypershift-cli';

export interface Caller {
  name: string;
  /** Its token is bound to a pod. */
  isPod?: boolean;
  userAgent?: string | undefined;
}

const serviceAccount = 'system:serviceaccount:';

export function isUse({ name, isPod, userAgent }: Caller): boolean {
  // A login begins without credentials.
  if (userAgent === cliUserAgent) return true;
  // The operator probes the published endpoint with the administrator's kubeconfig.
  if (name === 'system:admin') return userAgent !== 'hypershift';
  if (name.startsWith(serviceAccount)) return !isPod && !name.startsWith(`${serviceAccount}kube-system:`);
  return name !== '' && !name.startsWith('system:');
}
