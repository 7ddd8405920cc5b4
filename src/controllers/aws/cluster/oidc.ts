// Keeps a cluster's OIDC documents in the operator's bucket, which serves every tenant.
import { createPrivateKey } from 'node:crypto';
import { DeleteObjectCommand, GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { no, type Verdict, yes } from '../../../api/conditions.ts';
import type { HostedCluster } from '../../../api/hosted-cluster.ts';
import type { HostedControlPlaneSpec } from '../../../api/hosted-control-plane.ts';
import { requireValue, serviceAccountFields, serviceAccountKey } from '../../../control-plane/keys.ts';
import { clusterOwner } from '../../../control-plane/ownership.ts';
import { contentHash } from '../../../kube/content-hash.ts';
import { readPublicKeys } from '../../../pki/pem.ts';
import { tokenHeader } from '../../../pki/web-identity.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { unless } from '../../../platforms/aws/errors.ts';
import { oidcPaths } from '../../../platforms/aws/oidc-issuer.ts';
import { oidcSecretName } from '../../../platforms/aws/operator-secrets.ts';
import { roleNames } from '../../../platforms/aws/roles.ts';
import type { Context } from '../../context.ts';
import { everyCluster, secretsIn, seniority } from '../../lookup.ts';
import { operatorAccess } from '../operator-access.ts';
import { claim, claims, holds } from './claims.ts';
import { blamesIssuer, type Refusal, usesToken } from './identities.ts';
import { documentsOf, keyIDsIn, mayWrite, prefixOf, type Stored } from './oidc-documents.ts';
import type { Subject } from './subject.ts';

/** `whyNot` says why the documents are the user's to publish. */
export type Publication = { keyIDs?: string[]; whyNot?: string } | { failure: string };

interface Folder {
  aws: Aws;
  bucket: string;
  prefix: string;
}

type Name = keyof typeof oidcPaths;

/** Or why the operator has none for this issuer. */
async function folderOf(context: Context, issuerURL: string): Promise<Folder | string> {
  const access = await operatorAccess(context, oidcSecretName, ['bucket']);
  if (!access) return 'hypershift install was given no bucket (--oidc-storage-provider-s3-bucket-name)';
  const { aws, values } = access;
  const { bucket = '', endpoint } = values;
  const prefix = prefixOf({ bucket, region: aws.region, endpoint }, issuerURL);
  return prefix ? { aws, bucket, prefix } : `spec.issuerURL is not in the operator's bucket ${bucket}`;
}

function objectIn({ bucket, prefix }: Folder, name: Name): { Bucket: string; Key: string } {
  return { Bucket: bucket, Key: `${prefix}/${oidcPaths[name]}` };
}

/** Anyone can read an object's metadata, so the mark is a hash. */
function markOf(cluster: HostedCluster): string {
  return contentHash({ ...clusterOwner(cluster), shard: undefined }, 32);
}

async function read(folder: Folder, name: Name): Promise<Stored | undefined> {
  const reply = await unless(folder.aws.s3.send(new GetObjectCommand(objectIn(folder, name))), 'NoSuchKey');
  return reply && { body: (await reply.Body?.transformToString()) ?? '', owner: reply.Metadata?.['owner'] };
}

export async function publishDocuments(
  context: Context,
  { cluster, controlPlane }: Subject,
): Promise<Publication> {
  const { issuerURL } = cluster.spec;
  const folder = await folderOf(context, issuerURL);
  if (typeof folder === 'string') {
    // Were they taken for the user's, a new key would sign before STS can know of it.
    return holds(cluster, claims.documents)
      ? { failure: `The documents at ${issuerURL} can no longer be kept up to date: ${folder}` }
      : { whyNot: folder };
  }
  const find = secretsIn(context.caches, controlPlane.metadata.namespace ?? '');
  const signingKey = createPrivateKey(requireValue(find, serviceAccountKey, serviceAccountFields.key));
  const trusted = readPublicKeys(requireValue(find, serviceAccountKey, serviceAccountFields.bundle));
  if (!trusted?.length) throw new Error(`Secret ${serviceAccountKey} is damaged`);

  const owner = markOf(cluster);
  const stored = { keys: await read(folder, 'keys'), discovery: await read(folder, 'discovery') };
  const isFree = mayWrite(stored, { owner, signingKeyID: tokenHeader(signingKey).kid });
  if (!isFree || (!stored.keys && hasElder(context, cluster)))
    throw new Error(
      `The issuer ${issuerURL} belongs to another cluster. Create this one with an infra ID and an issuer of its own`,
    );

  await claim(context, cluster, claims.documents);
  const documents = documentsOf(issuerURL, trusted);
  // The keys come first and go last, because they say whose the folder is.
  for (const name of ['keys', 'discovery'] as const) {
    if (stored[name]?.body === documents[name] && stored[name].owner === owner) continue;
    const put = new PutObjectCommand({
      ...objectIn(folder, name),
      Body: documents[name],
      ContentType: 'application/json',
      Metadata: { owner },
      // Of two clusters that find the folder empty, S3 lets one win.
      ...(!stored[name] && { IfNoneMatch: '*' }),
    });
    await folder.aws.s3.send(put);
  }
  return { keyIDs: keyIDsIn(documents.keys) };
}

/** An issuer stays the earlier cluster's even while its documents are missing. */
function hasElder({ caches }: Context, cluster: HostedCluster): boolean {
  return everyCluster(caches).some(
    (each) => each.spec.issuerURL === cluster.spec.issuerURL && seniority(each) < seniority(cluster),
  );
}

/** Returns why they are out of the operator's reach, if they are. */
export async function removeDocuments(context: Context, cluster: HostedCluster): Promise<string | undefined> {
  const folder = await folderOf(context, cluster.spec.issuerURL);
  if (typeof folder === 'string') return folder;
  for (const name of ['discovery', 'keys'] as const) {
    const stored = await unless(read(folder, name), 'NoSuchBucket');
    if (stored?.owner === markOf(cluster))
      await folder.aws.s3.send(new DeleteObjectCommand(objectIn(folder, name)));
  }
  return undefined;
}

/** Documents that the user publishes are judged by what STS makes of them. */
export function oidcVerdict(
  spec: Pick<HostedControlPlaneSpec, 'issuerURL' | 'platform' | 'configuration'>,
  publication: Publication,
  refusals: Refusal[],
): Verdict {
  // A cluster whose users log in at an outside issuer reports on that one under the usual name.
  const isTaken = spec.configuration?.authentication?.type === 'OIDC';
  const type = isTaken ? 'ValidAWSOIDCConfiguration' : 'ValidOIDCConfiguration';
  if ('failure' in publication) return no(type, 'OIDCConfigurationInvalid', publication.failure);
  if (!publication.whyNot) return yes(type, 'AsExpected', `The documents are published at ${spec.issuerURL}`);
  const yours = `${publication.whyNot}, so the documents at ${spec.issuerURL} are yours to publish`;
  if (refusals.some(blamesIssuer))
    return no(type, 'OIDCConfigurationInvalid', `AWS cannot verify the cluster's tokens: ${yours}`);
  return roleNames.some((role) => usesToken(spec, role))
    ? yes(type, 'PublishedByUser', yours)
    : yes(type, 'NotNeeded', 'Credentials Secrets stand in for the roles');
}
