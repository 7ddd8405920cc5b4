// The values of the flags that command.ts declares.
import type { ConnectionFlags, Duration } from '../flags.ts';

export interface InstallFlags extends ConnectionFlags {
  namespace: string;
  hypershiftImage: string;
  imagePullPolicy: string;
  allowCidr?: string[];
  denyCidr?: string[];
  controlPlaneOperatorImage?: string;
  registryOverrides?: string[];
  releaseInfo?: string;
  rolloutBatchSize?: number;
  rolloutTimeout?: Duration;
  assignedUserIds?: boolean;
  waitUntilAvailable?: boolean;
  timeout: Duration;
  render?: boolean;
  format: 'yaml' | 'json';
  outputs: 'all' | 'crds' | 'resources';
  outputFile?: string;
}

export interface UninstallFlags extends ConnectionFlags {
  namespace?: string;
  timeout: Duration;
}
