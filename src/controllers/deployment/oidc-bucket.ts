import { messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { configMaps } from '../../kube/resources.ts';
import { keyProblem } from '../../kube/secret-data.ts';
import type { OidcBucket } from '../../platforms/aws/oidc-issuer.ts';
import { oidcConfigMap } from '../../platforms/aws/operator-secrets.ts';
import type { Site } from './sites.ts';

const fix =
  'Make a bucket with hypershift create oidc-bucket aws, and give it to hypershift install --oidc-storage-provider-s3-bucket-name there.';

/** The bucket to which the hosting cluster's operator will publish the cluster's keys, or why that is not known. */
export async function readBucket({ client }: Site, signal: AbortSignal): Promise<OidcBucket | string> {
  const what = `ConfigMap ${keyOf(oidcConfigMap)}`;
  const start = 'The management cluster that hosts the cluster has no OIDC bucket';
  try {
    const found = await client.get(configMaps, oidcConfigMap, { signal });
    if (!found) return `${start}: ${what} does not exist. ${fix}`;
    const data = found.data ?? {};
    const { name: bucket = '', region = '', endpoint } = data;
    const problem = keyProblem(data, ['name', 'region']);
    return problem ? `${start}: ${what} ${problem} ${fix}` : { bucket, region, endpoint };
  } catch (error) {
    signal.throwIfAborted();
    return `Cannot find the OIDC bucket: ${messageOf(error)}.`;
  }
}
