// The values of the flags that command.ts declares.
import type { ConnectionFlags } from '../flags.ts';

export interface StatusFlags extends ConnectionFlags {
  name?: string;
  namespace: string;
  allNamespaces?: boolean;
  output: 'text' | 'json';
}
