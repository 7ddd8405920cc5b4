import { components } from '../../src/control-plane/components.ts';
import { controlPlaneOf } from '../../src/control-plane/control-plane.ts';
import { platformParts, platformPrograms, withPlatformImages } from '../../src/platforms/parts.ts';
import { findRelease } from '../../src/release/releases.ts';
import { sampleCluster } from './api-objects.ts';

/** Without those that only a cloud's platform can render. */
export const commonComponents = components.filter(
  ({ name }) => !['cloud-controller-manager', 'cluster-api', 'capi-provider'].includes(name),
);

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
