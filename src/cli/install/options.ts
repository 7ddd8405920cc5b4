// The values of the flags that command.ts declares.
import type { ExternalDNSProvider } from '../../install/external-dns-providers.ts';
import type { ConnectionFlags, Duration } from '../flags.ts';

export interface ExternalDNSFlags {
  externalDnsProvider?: ExternalDNSProvider;
  externalDnsCredentials?: string;
  externalDnsSecret?: string;
  externalDnsDomainFilter?: string[];
  externalDnsTxtOwnerId?: string;
  externalDnsImage?: string;
  externalDnsGoogleProject?: string;
  externalDnsOpenshiftRoutes?: boolean;
}

export interface AwsFlags {
  oidcStorageProviderS3BucketName?: string;
  oidcStorageProviderS3Region?: string;
  oidcStorageProviderS3Credentials?: string;
  oidcStorageProviderS3Secret?: string;
  oidcStorageProviderS3SecretKey?: string;
  privatePlatform?: 'AWS' | 'None';
  awsPrivateRegion?: string;
  awsPrivateCreds?: string;
  awsPrivateSecret?: string;
  awsPrivateSecretKey?: string;
  awsEndpoint?: string;
  awsCaBundle?: string;
}

export interface ClusterApiFlags {
  clusterApi?: boolean;
  clusterApiCrds?: string;
}

export interface InstallFlags extends ConnectionFlags, ExternalDNSFlags, AwsFlags, ClusterApiFlags {
  namespace: string;
  shard?: string;
  hypershiftImage?: string;
  imagePullSecret?: string;
  replicas?: number;
  development?: boolean;
  podMonitors?: boolean;
  runbookUrl?: string;
  imagePullPolicy: string;
  allowCidr?: string[];
  denyCidr?: string[];
  controlPlaneOperatorImage?: string;
  registryOverrides?: string[];
  releaseInfo?: string;
  rolloutBatchSize?: number;
  rolloutTimeout?: Duration;
  assignedUserIds?: boolean;
  sharedRouter?: boolean;
  waitUntilAvailable?: boolean;
  timeout: Duration;
  render?: boolean;
  renderSensitive?: boolean;
  format: 'yaml' | 'json';
  outputs: 'all' | 'crds' | 'resources';
  outputFile?: string;
}

export interface UninstallFlags extends ConnectionFlags {
  namespace?: string;
  shard?: string;
  timeout: Duration;
}
