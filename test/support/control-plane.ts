import { controlPlaneOf } from '../../src/control-plane/control-plane.ts';
import { findRelease } from '../../src/release/releases.ts';
import { sampleCluster } from './api-objects.ts';

/** What renderers are given. `fields` replaces others of its fields, such as `inputs`. */
export function sampleControlPlane(spec = {}, state = {}, fields = {}) {
  const object = {
    metadata: {
      name: 'example',
      namespace: 'clusters-example',
      annotations: { 'hypershift.openshift.io/cluster': 'clusters/example' },
    },
    spec: {
      ...sampleCluster(spec).spec,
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
    findRelease,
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
