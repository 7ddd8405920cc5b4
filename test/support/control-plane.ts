import { components } from '../../src/control-plane/components.ts';
import { controlPlaneOf } from '../../src/control-plane/control-plane.ts';
import { platformParts, platformPrograms, withPlatformImages } from '../../src/platforms/parts.ts';
import { findRelease } from '../../src/release/releases.ts';
import { readImageReferences } from '../../src/release/image-references.ts';
import { sampleCluster } from './api-objects.ts';
import { payloadImages, payloadReferences } from './release-images.ts';

/** Without those that only a cloud's platform or a release of OpenShift can render. */
export const commonComponents = components.filter(
  ({ name }) =>
    !['cloud-controller-manager', 'cluster-api', 'capi-provider', 'openshift-apiserver'].includes(name),
);

/** The same for a release of OpenShift, which has Konnectivity and the OpenShift API server. */
export function openShiftControlPlane(spec = {}, state = {}, fields = {}) {
  const release = {
    name: 'example.com/ocp:4.21.2',
    ...readImageReferences(payloadReferences(payloadImages)),
  };
  const plain = sampleControlPlane(spec, state, fields);
  return { ...plain, spec: { ...plain.spec, openShiftAPI: true }, release, nodeRelease: release };
}

/** What renderers are given. `fields` replaces others of its fields, such as `inputs`. */
export function sampleControlPlane(spec = {}, state = {}, fields = {}) {
  const given = sampleCluster(spec).spec;
  const findPlatformRelease = (name) => findRelease(name) && withPlatformImages(given, findRelease(name));
  const object = {
    metadata: {
      name: 'example',
      namespace: 'clusters-example',
      annotations: { 'hypershift.openshift.io/cluster': 'clusters/example' },
    },
    spec: {
      ...given,
      ...platformPrograms(given, findRelease('kubernetes:1.34.3')),
      clusterID: '00000000-0000-4000-8000-000000000000',
      infraID: 'example-abcde',
    },
    status: {
      state: {
        image: 'hypershift:test',
        release: 'kubernetes:1.34.3',
        nodePorts: { APIServer: 30001, Konnectivity: 30002, Ignition: 30003 },
        awaitsZones: false,
        ...state,
      },
    },
  };
  const sources = {
    findRelease: findPlatformRelease,
    platformParts: (each) => platformParts({ ...each, inputs: fields.inputs ?? {} }),
    findSecret: () => undefined,
    registryOverrides: [],
    dialRanges: { allow: [], deny: [] },
    management: {
      assignsUserIDs: false,
      operatorNamespace: 'hypershift',
      apiServers: [{ host: '192.0.2.100', port: 6443 }],
    },
  };
  return { ...controlPlaneOf(object, sources), ...fields };
}
