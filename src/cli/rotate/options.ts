import type { ConnectionFlags, Duration } from '../flags.ts';

export interface RotateFlags extends ConnectionFlags {
  name: string;
  namespace: string;
  nodepool?: string;
  gracePeriod?: string;
  wait?: boolean;
  timeout: Duration;
}
