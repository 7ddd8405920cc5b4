// IAM allows one provider for a URL, so clusters that share an issuer share it. Each adds its tag, and
// the last to leave deletes it. One that has no cluster's tag is the user's, and is never changed.
import * as iam from '@aws-sdk/client-iam';
import { allOf, type Aws } from '../aws.ts';
import { unless } from '../errors.ts';
import { clusterTag, isOwned, missingTags } from '../names.ts';
import { settle } from '../patience.ts';
import { noSuchEntity, type Session } from './entities.ts';
import type { RenderedIam } from './policies.ts';

type Provider = NonNullable<RenderedIam['oidcProvider']>;

/**
 * Of Amazon Root CA 1. Given none, IAM would look for the issuer's documents, which exist only once the cluster does.
 * It consults a thumbprint only for a host whose authority it does not trust.
 */
const thumbprint = '8da7f965ec5efc37910f1c6e59fdc1cc6a6ede16';

/** `needed` are the audiences that some role's tokens have. */
export function ensureProvider(
  session: Session,
  { arn, url, audiences }: Provider,
  needed: string[],
): Promise<void> {
  const { aws, infraID, progress } = session;
  const ours = { Key: clusterTag(infraID), Value: 'owned' };
  const provider = { OpenIDConnectProviderArn: arn };
  return settle(aws, ['EntityAlreadyExists', noSuchEntity], async () => {
    const found = await unless(aws.iam.send(new iam.GetOpenIDConnectProviderCommand(provider)), noSuchEntity);
    if (!found) {
      const Tags = Object.entries({ ...session.tags, [ours.Key]: ours.Value }).map(([Key, Value]) => ({
        Key,
        Value,
      }));
      await aws.iam.send(
        new iam.CreateOpenIDConnectProviderCommand({
          Url: url,
          ClientIDList: audiences,
          ThumbprintList: [thumbprint],
          Tags,
        }),
      );
      return progress(`Created OIDC provider ${url}`);
    }
    const absent = needed.find((audience) => !found.ClientIDList?.includes(audience));
    if (absent)
      throw new Error(
        `OIDC provider ${url} exists, but lacks the audience ${absent}; add it with: aws iam add-client-id-to-open-id-connect-provider --open-id-connect-provider-arn ${arn} --client-id ${absent}`,
      );
    const tags = await tagsOfProvider(aws, arn);
    if (!clustersIn(tags).some(({ Value }) => Value === 'owned'))
      return progress(`Found OIDC provider ${url}, which no cluster owns and which will outlive this one`);
    const Tags = missingTags([ours], tags);
    if (Tags.length > 0) await aws.iam.send(new iam.TagOpenIDConnectProviderCommand({ ...provider, Tags }));
    progress(`Found OIDC provider ${url}`);
  });
}

/** Their ARNs. The infra ID need not be in the URL, so every provider's tags are read. */
export async function ownedProviders(aws: Aws, infraID: string): Promise<string[]> {
  const { OpenIDConnectProviderList = [] } = await aws.iam.send(new iam.ListOpenIDConnectProvidersCommand());
  const owned: string[] = [];
  for (const { Arn = '' } of OpenIDConnectProviderList)
    if (isOwned(infraID, await unless(tagsOfProvider(aws, Arn), noSuchEntity))) owned.push(Arn);
  return owned;
}

export async function leaveProvider({ aws, infraID, progress }: Session, arn: string): Promise<void> {
  const provider = { OpenIDConnectProviderArn: arn };
  const ours = clusterTag(infraID);
  const isShared = async (): Promise<boolean> =>
    clustersIn(await tagsOfProvider(aws, arn)).some(({ Key }) => Key !== ours);
  const leave = async (): Promise<void> => {
    if (await isShared()) {
      await aws.iam.send(new iam.UntagOpenIDConnectProviderCommand({ ...provider, TagKeys: [ours] }));
      // The other cluster may have left at the same time.
      if (await isShared()) return progress(`Kept OIDC provider ${arn}, which another cluster uses`);
    }
    await aws.iam.send(new iam.DeleteOpenIDConnectProviderCommand(provider));
    progress(`Deleted OIDC provider ${arn}`);
  };
  await unless(settle(aws, [], leave), noSuchEntity);
}

function tagsOfProvider(aws: Aws, arn: string): Promise<iam.Tag[]> {
  const pages = iam.paginateListOpenIDConnectProviderTags(
    { client: aws.iam },
    { OpenIDConnectProviderArn: arn },
  );
  return allOf(pages, (page) => page.Tags);
}

function clustersIn(tags: iam.Tag[]): iam.Tag[] {
  return tags.filter(({ Key }) => Key?.startsWith(clusterTag('')));
}
