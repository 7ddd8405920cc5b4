import type { ConnectionFlags, Duration, OutputFormat } from '../flags.ts';

export interface PlaceFlags extends ConnectionFlags {
  name?: string;
  namespace: string;
  file?: string;
  keyFile?: string;
  bucket?: string;
  prefix?: string;
  region?: string;
  endpoint?: string;
  awsCreds?: string;
}

export interface CreateFlags extends PlaceFlags {
  name: string;
}

export interface ListFlags extends CreateFlags {
  output: OutputFormat;
}

export interface RestoreFlags extends PlaceFlags {
  backup?: string;
  force?: boolean;
  dryRun?: boolean;
  externalApiServerAddress?: string;
  wait?: boolean;
  timeout: Duration;
}
