// What the provider Secret gives a cluster: a pull secret, an SSH key, and the way to a cloud that is not at its usual address.
import { type Draft, textAt, valueAt, withValues } from '../../api/drafts.ts';
import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { trustBundle } from '../../control-plane/setting-references.ts';
import { type ConfigMap, configMaps, manifest, type Secret, secrets } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { accessKeys, type Provider, type ProviderKeys } from '../../platforms/aws/provider-secret.ts';
import { textsOf } from '../user-objects.ts';
import { belongsTo, marked } from './marks.ts';

/** Reads the deployment's own namespace. */
export interface Home {
  secret: (name: string) => Secret | undefined;
  configMap: (name: string) => ConfigMap | undefined;
}

export interface Supplies {
  /** To be kept in the deployment's namespace. */
  objects: (Secret | ConfigMap)[];
  /** By path, the references to the Secrets among them. */
  references: Draft;
  /** What must be handed down to the HostedCluster for it to reach the same cloud. It is never written back. */
  redirect(draft: Draft): Draft;
}

const supplied = {
  pullSecret: { from: 'pullSecret', suffix: 'pull-secret', key: '.dockerconfigjson' },
  sshKey: { from: 'ssh-publickey', suffix: 'ssh-key', key: 'id_rsa.pub' },
} as const;

const endpointServices = ['ec2', 'elasticloadbalancing', 'route53', 'sts'];

/** The Secret's name, if the spec leaves the field to the provider Secret. One that the user made is used as it is. */
function suppliedName(
  deployment: HypershiftDeployment,
  home: Home,
  field: keyof typeof supplied,
): string | undefined {
  const name = `${deployment.metadata.name}-${supplied[field].suffix}`;
  const given = textAt(deployment.spec.hostedClusterSpec, `${field}.name`);
  const live = home.secret(name);
  return !given || (given === name && (!live || belongsTo(deployment, live))) ? name : undefined;
}

export function providerKeysFor(deployment: HypershiftDeployment, home: Home): ProviderKeys {
  const { configure } = deployment.spec.infrastructure;
  return {
    required: [
      ...(configure ? [...accessKeys.required, 'baseDomain' as const] : []),
      ...(suppliedName(deployment, home, 'pullSecret') ? ['pullSecret' as const] : []),
    ],
    optional: [
      ...accessKeys.optional,
      ...(suppliedName(deployment, home, 'sshKey') ? ['ssh-publickey' as const] : []),
    ],
  };
}

export function suppliesOf(
  deployment: HypershiftDeployment,
  home: Home,
  provider: Provider | undefined,
): Supplies {
  const { namespace } = deployment.metadata;
  const values = provider?.values ?? {};
  const objects: Supplies['objects'] = [];
  const references: Draft = {};
  for (const field of ['pullSecret', 'sshKey'] as const) {
    const { from, key } = supplied[field];
    const [name, value] = [suppliedName(deployment, home, field), values[from]];
    if (!name || !value) continue;
    const metadata = marked(deployment, { namespace, name });
    objects.push(manifest(secrets, { metadata, data: encodeData({ [key]: value }) }));
    references[field] = { name };
  }

  const bundle = trustBundleFor(deployment, home, values['ca.crt']);
  return {
    objects: bundle ? [...objects, bundle] : objects,
    references,
    redirect: (draft) =>
      withValues(
        withEndpoint(draft, values.endpoint),
        bundle ? { additionalTrustBundle: { name: bundle.metadata.name } } : {},
      ),
  };
}

/** The user's own bundle and the provider's CA. If the former is unusable, it is left for the HostedCluster to say so. */
function trustBundleFor(
  deployment: HypershiftDeployment,
  home: Home,
  ca: string | undefined,
): ConfigMap | undefined {
  const own = textAt(deployment.spec.hostedClusterSpec, 'additionalTrustBundle.name');
  const source = own ? home.configMap(own) : undefined;
  const trusted = source && !belongsTo(deployment, source) ? textsOf(source)[trustBundle.key] : undefined;
  if (!ca || (own && !trusted)) return undefined;
  const { namespace, name } = deployment.metadata;
  return manifest(configMaps, {
    metadata: marked(deployment, { namespace, name: `${name}-provider-ca` }),
    data: { [trustBundle.key]: `${[trusted?.trim(), ca].filter(Boolean).join('\n')}\n` },
  });
}

function withEndpoint(draft: Draft, url: string | undefined): Draft {
  const path = 'platform.aws.serviceEndpoints';
  const given = valueAt(draft, path) ?? [];
  if (!url || !valueAt(draft, 'platform.aws') || !Array.isArray(given)) return draft;
  const others = endpointServices.filter((name) => !given.some((each) => textAt(each, 'name') === name));
  const kms = 'secretEncryption.kms.aws';
  const forKms = valueAt(draft, kms) ? [`${kms}.endpoint`, `${kms}.stsEndpoint`] : [];
  return withValues(draft, {
    [path]: [...given, ...others.map((name) => ({ name, url }))],
    ...Object.fromEntries(forKms.map((field) => [field, textAt(draft, field) ?? url])),
  });
}
