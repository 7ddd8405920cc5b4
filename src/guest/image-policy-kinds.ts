// Portieris's two kinds.
import * as z from 'zod';
import { list, object, text, withRules } from '../api/fields.ts';
import { policySchema, type ImageRule } from '../api/image-policy-rules.ts';
import { toOpenApi } from '../api/open-api.ts';
import { crds, resource, type KubeObject, type Resource } from '../kube/resources.ts';

export const policyGroup = 'portieris.cloud.ibm.com';
const version = 'v1';

export interface PolicyObject extends KubeObject {
  spec?: { repositories?: Partial<ImageRule>[] | null };
}

export const imagePolicies = resource<PolicyObject>(
  `${policyGroup}/${version}`,
  'ImagePolicy',
  'imagepolicies',
);
export const clusterImagePolicies = resource<PolicyObject>(
  `${policyGroup}/${version}`,
  'ClusterImagePolicy',
  'clusterimagepolicies',
  'Cluster',
);

export function policyCrd({ kind, plural, namespaced }: Resource, forPortieris: boolean): KubeObject {
  // Portieris would ignore the field, and admit the images unchecked.
  const noCosign = { rule: '!has(self.cosign)', message: 'Portieris cannot check cosign signatures' };
  const rule = z.object({
    name: text('The repositories that the rule is for. * matches anything.'),
    policy: (forPortieris ? withRules(policySchema, noCosign) : policySchema).optional(),
  });
  const spec = object('Which images may run.', {
    repositories: list(
      'The rule that matches an image best decides. An image that matches none is denied.',
      rule,
      1000,
    ).optional(),
  });
  const openAPIV3Schema = { type: 'object', properties: { spec: toOpenApi(spec) } };
  const definition = {
    group: policyGroup,
    scope: namespaced ? 'Namespaced' : 'Cluster',
    names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase() },
    versions: [{ name: version, served: true, storage: true, schema: { openAPIV3Schema } }],
  };
  const crd = {
    apiVersion: crds.apiVersion,
    kind: crds.kind,
    metadata: { name: `${plural}.${policyGroup}` },
    spec: definition,
  };
  return crd;
}
