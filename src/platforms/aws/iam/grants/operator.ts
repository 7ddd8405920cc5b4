// The operator's own two credentials, which serve every cluster.
import { oidcPaths } from '../../oidc-issuer.ts';
import { actionsOf, type Grant } from '../grant.ts';

export function oidcDocumentARNs(partition: string, bucket: string): string[] {
  return Object.values(oidcPaths).map((path) => `arn:${partition}:s3:::${bucket}/*/${path}`);
}

export function oidcBucketGrants(partition: string, bucket: string): Grant[] {
  return [
    {
      sid: 'PublishDocuments',
      why: "Publish and withdraw each cluster's two documents",
      actions: actionsOf('s3', 'DeleteObject', 'PutObject'),
      on: oidcDocumentARNs(partition, bucket),
    },
  ];
}

export function endpointServiceGrants(): Grant[] {
  return [];
}
