// The values of the flags that command.ts declares.
import type { ConnectionFlags, OutputFormat } from '../flags.ts';

export interface StatusFlags extends ConnectionFlags {
  name?: string;
  namespace: string;
  allNamespaces?: boolean;
  output: OutputFormat;
  detailedExitCodes?: boolean;
}
