// One Secret through every kind of key, in a cluster that began with none. Its certificates last ten minutes.
import { X509Certificate } from 'node:crypto';
import { afterAll, expect, test } from 'vitest';
import { configMaps, manifest, secrets } from '../../../src/kube/resources.ts';
import { encodeData } from '../../../src/kube/secret-data.ts';
import { renewalTime } from '../../../src/pki/inspection.ts';
import { startInSandbox } from '../../support/aws-sandbox.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { startKeyProtect } from '../../support/key-protect.ts';
import { startMoto } from '../../support/moto.ts';
import { operatorKiller } from '../../support/operator-killer.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('sealed');
const { sandbox } = cluster;
const metadata = { namespace: 'clusters', name: 'sealed-cloud' };
const cleanUps = [];
let moto, keyProtect, firstCertificate;

afterAll(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
});

scenario([cluster], async () => {
  [moto, keyProtect] = [
    await startInSandbox(sandbox, startMoto),
    await startInSandbox(sandbox, startKeyProtect),
  ];
  cleanUps.push(
    () => moto.stop(),
    () => keyProtect.stop(),
  );
  await sandbox.apply([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'clusters' } }]);
  await sandbox.apply([
    manifest(configMaps, { metadata, data: { 'ca-bundle.crt': moto.ca + keyProtect.ca } }),
    manifest(secrets, { metadata, data: encodeData({ iam_apikey: `${keyProtect.apiKey}\r\n` }) }),
  ]);
  cleanUps.push(() => sandbox.kubectl(['delete', '-n=clusters', 'secret,configmap', metadata.name]));
  await cluster.createWith(0, {
    spec: {
      secretEncryption: null,
      additionalTrustBundle: { name: metadata.name },
      pki: { certificateLifetime: '10m' },
    },
  });
  firstCertificate = await cluster.secret('kas-server-crt', 'tls.crt');
  await cluster.kubectl(['create', 'secret', 'generic', 'launch', '--from-literal=code=open-sesame']);
  // More than a page.
  await cluster.start(
    ...Array.from({ length: 120 }, (_, index) =>
      manifest(configMaps, { metadata: { name: `note-${index}` }, data: { text: 'open-sesame' } }),
    ),
  );
});
const killOperator = operatorKiller(sandbox);

const state = async () => (await cluster.object()).status.state.encryption;
const inStage = (stage) => eventually(async () => expect((await state())?.stage).toBe(stage), slowMs);
const kms = (provider, settings) =>
  cluster.patch({
    spec: {
      secretEncryption: {
        type: 'kms',
        aescbc: null,
        kms: { provider, aws: null, ibmcloud: null, ...settings },
      },
    },
  });

async function expectUnder(kind: RegExp) {
  await inStage('Completed');
  const { writer } = await state();
  await cluster.condition('EtcdDataEncryptionUpToDate', 'True', writer);
  await eventually(async () => {
    const kept = await cluster.controlPlaneKubectl(
      'get',
      'secrets',
      '-l=hypershift.openshift.io/encryption-key',
      '-o=name',
    );
    expect(kept).toBe(`secret/encryption-key-${writer}\n`);
  }, slowMs);
  const stored = await eventually(
    async () =>
      (await cluster.stored('/registry/secrets/')) + (await cluster.stored('/registry/configmaps/')),
    slowMs,
  );
  expect(stored).not.toContain('open-sesame');
  expect([...new Set(stored.match(/k8s:enc:\w+:v\d:[-\w]+/g))]).toEqual([expect.stringMatching(kind)]);
  expect(stored).toContain(writer);
  await eventually(async () => {
    await cluster.saveKubeconfig();
    expect(atob(await cluster.kubectl(['get', 'secret', 'launch', '-o=jsonpath={.data.code}']))).toBe(
      'open-sesame',
    );
  }, slowMs);
}

test('what was stored in plain text is encrypted', async () => {
  expect(await cluster.stored('/registry/secrets/default/launch')).toContain('open-sesame');
  await sandbox.hypershift(['rotate', 'encryption-key', `--name=${cluster.name}`, '--wait']);
  await expectUnder(/:aescbc:v1:/);
});

test('a key that is overwritten in its Secret is a change of key like any other, though the operator is killed', async () => {
  const { name } = (await cluster.object()).spec.secretEncryption.aescbc.activeKey;
  const overwrite = async (key) =>
    (await cluster.management()).patch(
      secrets,
      { namespace: 'clusters', name },
      { data: { key: btoa(key) } },
    );
  await overwrite('short');
  await cluster.condition('ValidConfiguration', 'False', 'holds 5 bytes');
  await overwrite('\xff\r\n\0'.repeat(8));
  await inStage('WritePromote');
  await killOperator();
  await expectUnder(/:aescbc:v1:/);
});

test('AWS KMS takes over only with a key that works', async () => {
  const aws = (arn) =>
    kms('AWS', {
      aws: {
        region: moto.region,
        activeKey: { arn },
        auth: { awsKms: moto.roleARN },
        endpoint: moto.url,
        stsEndpoint: moto.url,
      },
    });
  const arn = await moto.createKey();
  await aws(arn.replace(/.{12}$/, '0'.repeat(12)));
  await cluster.condition('KMSAvailable', 'False', 'NotFound');
  expect(await state()).toMatchObject({ stage: 'ReadOnlyDeploy', writer: expect.stringMatching(/^aescbc/) });
  await aws(arn);
  await expectUnder(/:kms:v2:aws-/);
});

test('Key Protect takes over from it, though the operator is killed', async () => {
  const { url, instanceID } = keyProtect;
  const key = {
    crkID: await keyProtect.createKey(),
    instanceID,
    correlationID: 'sealed',
    url,
    keyVersion: 1,
  };
  await kms('IBMCloud', {
    ibmcloud: {
      region: 'us-south',
      iamURL: url,
      keyList: [key],
      auth: { type: 'Unmanaged', unmanaged: { credentials: { name: metadata.name } } },
    },
  });
  await inStage('WritePromote');
  await killOperator();
  await expectUnder(/:kms:v2:ibmcloud-/);
  expect(JSON.stringify((await cluster.object()).status)).not.toContain(keyProtect.apiKey);
});

test('an outage is a condition, and passes by itself', async () => {
  keyProtect.outage = true;
  await cluster.condition('KMSAvailable', 'False', '503');
  await cluster.condition('Degraded', 'True');
  keyProtect.outage = false;
  await cluster.condition('KMSAvailable', 'True');
  await cluster.condition('Degraded', 'False');
  await expectUnder(/:kms:v2:ibmcloud-/);
});

test('encryption cannot be taken away', async () => {
  await expect(cluster.patch({ spec: { secretEncryption: null } })).rejects.toThrow('cannot be removed');
});

test('its certificates renew themselves, and the kubeconfig follows', { timeout: 600_000 }, async () => {
  const dueInMs = renewalTime(new X509Certificate(firstCertificate)) - Date.now();
  await eventually(
    async () => expect(await cluster.secret('kas-server-crt', 'tls.crt')).not.toBe(firstCertificate),
    Math.max(dueInMs, 0) + 60_000,
  );
  await expectUnder(/:kms:v2:ibmcloud-/);
});
