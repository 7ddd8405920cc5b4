// The values of the flags that command.ts declares.
import type { ConnectionFlags, Duration } from '../flags.ts';

export interface DestroyFlags extends ConnectionFlags {
  name: string;
  namespace: string;
  clusterGracePeriod: Duration;
  timeout?: Duration;
}
