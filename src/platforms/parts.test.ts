// The files under golden/ hold only what a platform adds. `make test ARGS='platforms/parts -u'` rewrites them.
import { describe, expect, test } from 'vitest';
import { awsSpec, cloudControlPlanes, ibmSpec } from '../../test/support/cloud-specs.ts';
import { sampleControlPlane } from '../../test/support/control-plane.ts';
import { foreignCA } from '../../test/support/foreign-ca.ts';
import { components, componentsOf } from '../control-plane/components.ts';
import { renderComponent } from '../control-plane/render.ts';
import { clusterConfigInput } from '../controllers/guest/cluster-config-input.ts';
import { clusterConfigObjects } from '../guest/cluster-config.ts';
import { secretValue } from '../kube/secret-data.ts';
import { toYamlDocuments } from '../kube/yaml.ts';
import { findRelease } from '../release/releases.ts';
import { cloudConfigText } from './cloud-config.ts';
import { withPlatformImages } from './parts.ts';

function render(name, controlPlane, find = () => ({ data: {} })) {
  const { objects, workload } = renderComponent(
    components.find((each) => each.name === name),
    controlPlane,
    find,
  );
  const { template } = workload.spec;
  return { objects, workload, template, container: template.spec.containers[0] };
}
const envOf = ({ env }) => Object.fromEntries(env.map(({ name, value }) => [name, value]));
const namesOf = ({ spec, state }) =>
  componentsOf({ ...spec, autoscaler: true }, state).map(({ name }) => name);
const ccm = 'cloud-controller-manager';

describe.each(Object.entries(cloudControlPlanes()))('%s', (platform, controlPlane) => {
  const added = [ccm, 'cluster-autoscaler', 'cluster-api', 'capi-provider'];

  test.each(added)('%s renders as its golden file', async (name) => {
    const { objects, workload } = render(name, controlPlane);
    await expect(toYamlDocuments([...objects, workload])).toMatchFileSnapshot(
      `golden/${platform}/${name}.yaml`,
    );
  });

  test('what the hosted cluster is told renders as its golden file', async () => {
    const [infrastructure] = clusterConfigObjects(clusterConfigInput(controlPlane));
    await expect(
      toYamlDocuments([infrastructure, ...(controlPlane.platform.guestObjects ?? [])]),
    ).toMatchFileSnapshot(`golden/${platform}/guest.yaml`);
  });

  test('the other components differ only in one flag, so the API server holds nothing of the cloud', () => {
    const none = sampleControlPlane();
    const others = namesOf(none).filter((name) => !added.includes(name));
    expect(namesOf(controlPlane).toSorted()).toEqual([...others, ...added].toSorted());
    const flag = '--cloud-provider=external';
    for (const name of others) {
      const { container, ...rest } = render(name, controlPlane);
      expect(container.command.includes(flag)).toBe(name === 'kube-controller-manager');
      container.command = container.command.filter((each) => each !== flag);
      expect({ container, ...rest }).toEqual(render(name, none));
    }
  });
});

test("by default an AWS cluster has the cloud controller, our own autoscaler and none of Cluster API's pods", () => {
  const controlPlane = sampleControlPlane(awsSpec());
  expect(namesOf(controlPlane).filter((name) => !namesOf(sampleControlPlane()).includes(name))).toEqual([
    ccm,
  ]);
  expect(render('cluster-autoscaler', controlPlane).container.image).toBe(controlPlane.ownImage);
});

test('a fresh token restarts no pod, and none need exist yet', () => {
  const { aws } = cloudControlPlanes();
  for (const name of [ccm, 'capi-provider']) {
    const withToken = (token) =>
      render(name, aws, (secret) => (secret.endsWith('-token') ? token : { data: {} })).template;
    expect(withToken({ data: { token: 'YQ==' } })).toEqual(withToken(undefined));
  }
});

test("with a credentials Secret, the cloud controller gets the key and nothing else of the user's file", () => {
  const withKey = (key) => {
    const credentials = `[default]\ncredential_process = /bin/sh\naws_access_key_id = id\naws_secret_access_key = ${key}\n`;
    const inputs = { 'aws-cloud-controller': { secret: 'copy', values: { credentials } } };
    return render(
      ccm,
      sampleControlPlane(awsSpec({ kubeCloudControllerCreds: { name: 'user' } }), {}, { inputs }),
    );
  };
  const { objects, container, template } = withKey('first');
  expect(
    secretValue(
      objects.find(({ kind }) => kind === 'Secret'),
      'credentials',
    ),
  ).toBe('[default]\naws_access_key_id = id\naws_secret_access_key = first\n');
  expect(envOf(container)).not.toHaveProperty('AWS_ROLE_ARN');
  expect(envOf(container)).toHaveProperty(
    'AWS_SHARED_CREDENTIALS_FILE',
    '/etc/secrets/cloud-controller-creds/credentials',
  );
  expect(withKey('second').template.metadata).not.toEqual(template.metadata);
});

test("the programs that call the cloud trust the spec's authorities", async () => {
  const { cert } = await foreignCA({ name: 'company' });
  const inputs = { 'trust-bundle': { secret: 'copy', values: { 'ca-bundle.crt': cert } } };
  const controlPlane = sampleControlPlane(awsSpec({ machineBackEnd: 'ClusterAPI' }), {}, { inputs });
  for (const name of [ccm, 'capi-provider']) {
    const { container, objects } = render(name, controlPlane);
    const { name: mounted } = container.volumeMounts.find(
      ({ mountPath }) => mountPath === envOf(container).SSL_CERT_DIR,
    );
    expect(objects.find(({ metadata }) => metadata.name === mounted).data['ca.crt'].trim()).toBe(cert.trim());
  }
});

test('a value cannot end its line or its quotes in the cloud config', () => {
  expect(cloudConfigText({ Global: { VPC: 'a"\r\n[Global]\nRoleARN = b ; \\', Zone: '' } })).toBe(
    String.raw`[Global]${'\n'}VPC = "a\"\n[Global]\nRoleARN = b ; \\"${'\n'}`,
  );
});

test("an image comes from the spec, else the release, else the default for the release's minor version", () => {
  const { images, ...release } = findRelease('kubernetes:1.33.4');
  const { 'aws-cloud-controller-manager': _, ...core } = images;
  const spec = awsSpec({ machineBackEnd: 'ClusterAPI' });
  expect(
    withPlatformImages(spec, {
      ...release,
      images: { ...core, 'cluster-capi-controllers': 'example.com/capi' },
    }).images,
  ).toMatchObject({
    'aws-cloud-controller-manager': 'registry.k8s.io/provider-aws/cloud-controller-manager:v1.33.0',
    'cluster-autoscaler': 'registry.k8s.io/autoscaling/cluster-autoscaler:v1.33.1',
    'cluster-capi-controllers': 'example.com/capi',
  });

  const controlPlane = sampleControlPlane({
    ...spec,
    controlPlane: { images: { 'cluster-autoscaler': 'example.com/autoscaler' } },
    imageContentSources: [{ source: 'registry.k8s.io', mirrors: ['mirror.example.com'] }],
  });
  expect(render('cluster-autoscaler', controlPlane).container.image).toBe('example.com/autoscaler');
  expect(render('cluster-api', controlPlane).container.image).toMatch(/^mirror\.example\.com\/cluster-api\//);
});

test("IBM's cloud controller runs only where something names its image", () => {
  const inputs = { 'ibmcloud-credentials': { secret: 'copy', values: {} } };
  expect(namesOf(sampleControlPlane(ibmSpec(), {}, { inputs }))).not.toContain(ccm);
});

test("spec.autoscaling becomes the flags of Kubernetes' autoscaler", () => {
  const flagsFor = (autoscaling) =>
    render(
      'cluster-autoscaler',
      sampleControlPlane({ ...awsSpec({ machineBackEnd: 'ClusterAPI' }), autoscaling }),
    ).container.command;
  const added = (autoscaling) => flagsFor(autoscaling).filter((flag) => !flagsFor({}).includes(flag));
  expect(added({ scaling: 'ScaleUpOnly', expanders: ['Priority'] })).toEqual(['--scale-down-enabled=false']);
  expect(
    added({
      maxNodesTotal: 9,
      maxPodGracePeriod: 0,
      expanders: ['LeastWaste', 'Priority', 'Random'],
      balancingIgnoredLabels: ['a'],
      scaleDown: { delayAfterAddSeconds: 0, utilizationThresholdPercent: 35 },
    }),
  ).toEqual([
    '--max-nodes-total=9',
    '--max-graceful-termination-sec=0',
    '--expander=least-waste,random',
    '--scale-down-delay-after-add=0s',
    '--scale-down-utilization-threshold=0.35',
    '--balancing-ignore-label=a',
  ]);
});
