import { operatorObjects, type OperatorSettings } from '../../src/install/operator.ts';
import { toYaml, toYamlDocuments } from '../../src/kube/yaml.ts';
import { operatorRules } from '../../src/platforms/cluster-api/rules.ts';
import { defaultOwnRepository } from '../../src/release/own-image.ts';

/** A stable stand-in for the image, which a kustomization replaces. */
const unsetImage = `${defaultOwnRepository}:unset`;

export const defaultSettings: OperatorSettings = {
  namespace: 'hypershift',
  image: unsetImage,
  imagePullPolicy: 'IfNotPresent',
  replicas: 2,
  allowCIDRs: [],
  denyCIDRs: [],
  assignsUserIDs: false,
};

export function kustomization(body: object): string {
  return toYaml({ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', ...body });
}

/** By their paths under config/. */
export function kustomizeFiles(crdFiles: string[]): Record<string, string> {
  return {
    // Without an extension, so that `kubectl apply -f config/crds` passes over it.
    'crds/Kustomization': kustomization({ resources: crdFiles }),
    'install/production/operator.yaml': toYamlDocuments(operatorObjects(defaultSettings, operatorRules())),
    'install/production/kustomization.yaml': kustomization({ resources: ['../../crds', 'operator.yaml'] }),
    'install/development/kustomization.yaml': kustomization({
      resources: ['../production'],
      replicas: [{ name: 'operator', count: 0 }],
    }),
  };
}
