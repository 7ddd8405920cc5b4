import { expect, test } from 'vitest';
import { payloadImages, payloadReferences } from '../../test/support/release-images.ts';
import { imageReferences, readImageReferences } from './image-references.ts';
import { strayImages } from './image-rewriting.ts';
import { konnectivityImages } from './konnectivity.ts';
import { resolveRelease } from './releases.ts';

const release = readImageReferences(payloadReferences(payloadImages));

test("a payload's components get our names, and those that we do not run are listed", () => {
  expect(release).toMatchObject({
    version: '1.34.3',
    images: {
      'kube-scheduler': payloadImages.hyperkube,
      etcdutl: payloadImages.etcd,
      haproxy: payloadImages['haproxy-router'],
      pause: payloadImages.pod,
    },
    openShift: { version: '4.21.2', notRun: ['cluster-capi-controllers', 'console', 'hypershift'] },
  });
  // It would be taken for our own image.
  expect(release.images).not.toHaveProperty('hypershift');
});

test('it is stored and read back as it was, with our own image if one was added', () => {
  const built = { ...release, images: { ...release.images, hypershift: 'example.com/ours:1' } };
  expect(readImageReferences(imageReferences(built))).toEqual(built);
});

test.for([
  [
    payloadReferences(payloadImages, '1.23.3'),
    'it has Kubernetes 1.23.3, and the oldest that can run is 1.31.0',
  ],
  [
    payloadReferences({ hyperkube: 'a/b', etcd: 'a/b', pod: 'a/b' }),
    'OpenShift without haproxy-router, kube-proxy, coredns',
  ],
  [payloadReferences(payloadImages, 'new'), 'io.openshift.build.versions of hyperkube'],
])('one that cannot run is refused with the cause', ([document, cause]) => {
  expect(() => readImageReferences(document)).toThrow(cause);
});

test('Konnectivity takes an image for each end, and its own wins over the shared one', () => {
  const server = { 'konnectivity-server': 'a/server' };
  expect(konnectivityImages({ ...release.images, ...server })).toEqual({
    server: 'a/server',
    agent: payloadImages['apiserver-network-proxy'],
  });
  expect(konnectivityImages(server)).toBeUndefined();
  const plain = resolveRelease('kubernetes:1.34.3');
  expect(strayImages(plain, server)).toEqual(['konnectivity-server']);
  expect(strayImages(plain, { ...server, 'konnectivity-agent': 'a/agent' })).toEqual([]);
});
