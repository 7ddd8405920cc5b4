import type { ConnectionFlags, Duration } from '../flags.ts';

export interface LoginFlags extends ConnectionFlags {
  server?: string;
  certificateAuthority?: string;
  name?: string;
  namespace: string;
  provider?: string;
  username?: string;
  passwordStdin?: boolean;
  browser: boolean;
  writeTo?: string;
  timeout: Duration;
}

/** Without a name, the kubeconfig is the hosted cluster's. */
export interface AdminFlags extends ConnectionFlags {
  name?: string;
  namespace: string;
  user?: string;
}

export interface MapFlags extends AdminFlags {
  provider: string;
  id: string;
}
