import { expect, test } from 'vitest';
import { sampleControlPlane } from '../../../test/support/control-plane.ts';
import { secretValues } from '../../kube/secret-data.ts';
import { kubeApiserver } from '../components/kube-apiserver.ts';
import { nameOf, wantedKeys } from '../encryption/keys.ts';
import { renderComponent } from '../render.ts';

const credentials = { name: 'kms' };
const inputs = {
  'aws-kms': {
    secret: 'aws-kms-copy',
    values: { credentials: '[default]\naws_access_key_id = AKIA1\naws_secret_access_key = hunter2' },
  },
  'key-protect': { secret: 'key-protect-copy', values: { iam_apikey: 'hunter2' } },
};
const aws = {
  region: 'us-east-1',
  activeKey: { arn: 'arn:aws:kms:us-east-1:123456789012:key/1' },
  auth: { credentials },
};
const ibmcloud = {
  region: 'us-south',
  auth: { type: 'Unmanaged', unmanaged: { credentials } },
  keyList: [{ crkID: 'k', instanceID: 'i', correlationID: 'c', url: 'https://kp.example', keyVersion: 1 }],
};

test.each([
  { provider: 'AWS', aws },
  { provider: 'IBMCloud', ibmcloud },
])("only the plug-in's container can read the credentials for $provider", (kms) => {
  const spec = { secretEncryption: { type: 'kms', kms } };
  const [key] = wantedKeys(sampleControlPlane(spec).spec, inputs);
  const encryptionProviders = () => [{ name: nameOf(key), key }];
  const controlPlane = sampleControlPlane(spec, {}, { inputs, encryptionProviders });
  const { objects, workload } = renderComponent(kubeApiserver, controlPlane, () => ({ data: {} }));

  const holders = [
    ...Object.values(inputs).map(({ secret }) => secret),
    ...objects
      .filter((each) => JSON.stringify(secretValues(each)).includes('hunter2'))
      .map(({ metadata }) => metadata.name),
  ];
  const readers = workload.spec.template.spec.containers.filter(({ volumeMounts = [] }) =>
    volumeMounts.some(({ name }) => holders.includes(name)),
  );
  expect(readers.map(({ name }) => name)).toEqual(['kms-plugin']);
  expect(JSON.stringify(workload)).not.toContain('hunter2');
});
