// Kubernetes' own programs and the tunnel server, started with the flags and files that a spec renders to.
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:https';
import { dirname, join } from 'node:path';
import type { SecureVersion } from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { auditRelayAddress } from '../../src/api/names.ts';
import { openSslCiphers, tlsSettings } from '../../src/api/tls-profile.ts';
import { settings } from '../../src/control-plane/api-server/settings.ts';
import { egress, tunnel } from '../../src/control-plane/components/tunnel-server.ts';
import { settingFlags } from '../../src/control-plane/setting-flags.ts';
import { Client } from '../../src/kube/client.ts';
import { configMaps, manifest, secrets } from '../../src/kube/resources.ts';
import { tlsOptions } from '../../src/kube/tls-options.ts';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { startApiServer, type ApiServer } from '../support/api-server.ts';
import { AuditReceiver, receiverKubeconfig } from '../support/audit-receiver.ts';
import { sampleControlPlane } from '../support/control-plane.ts';
import { freePort, startDaemon } from '../support/daemon.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith, listen } from '../support/loopback.ts';
import { ownFlags } from '../support/own-flags.ts';
import { sandboxTools } from '../support/registry.ts';
import { accepts } from '../support/tls-probe.ts';

const signer = await createSigner('company-ca');
const pair = await issueCertificate(signer, {
  commonName: 'company',
  hosts: ['localhost', '127.0.0.1'],
  usages: ['server', 'client'],
});
const loopback = { allow: ['127.0.0.0/8', '::1/128'], deny: [] };

/** The API server's pod as two processes, with its volumes in a folder. */
async function startPod(configuration: object, kubeconfig: string, dialRanges: object) {
  const inputs = {
    'audit-webhook': { values: { 'webhook-kubeconfig': kubeconfig } },
    'trust-bundle': { values: { 'ca-bundle.crt': signer.cert } },
  };
  const controlPlane = sampleControlPlane({ configuration }, {}, { inputs, dialRanges });
  const { flags, objects, env } = settings(controlPlane);
  const files = [egress.config, ...objects].flatMap(({ kind, metadata, data }) =>
    Object.entries(data).map(([key, value]) => [
      `${metadata.name}/${key}`,
      kind === 'Secret' ? atob(value) : value,
    ]),
  );
  const tls = { 'tls.crt': pair.cert, 'tls.key': pair.key, 'ca.crt': signer.cert, 'konnectivity/.keep': '' };
  const root = await folderWith({ ...Object.fromEntries(files), ...tls });
  const moved = (text: string): string => text.replaceAll(/\/(etc\/secrets|etc\/config|run)\//g, `${root}/`);
  writeFileSync(moved(egress.file), moved(egress.config.data['config.yaml']));

  const sidecar = spawn(process.execPath, [
    '--import=tsx',
    'src/servers/tunnel-server/main.ts',
    ...ownFlags(tunnel(controlPlane, []).sidecars[0].command).map(moved),
    `--tls-dir=${root}`,
    `--agent-port=${await freePort()}`,
    `--health-port=${await freePort()}`,
  ]);
  onTestFinished(() => void sidecar.kill('SIGKILL'));
  let log = '';
  for (const stream of [sidecar.stdout, sidecar.stderr]) stream.on('data', (chunk) => (log += chunk));
  await eventually(() => expect(log).toContain('listening'));

  for (const { name, value } of env) vi.stubEnv(name, moved(value));
  const extraArgs = [...flags, `--egress-selector-config-file=${egress.file}`].map(moved);
  const api = await startApiServer({ extraArgs }).finally(() => vi.unstubAllEnvs());
  onTestFinished(() => api.stop());
  return { api, sidecarLog: () => log };
}

async function clientIn(api: ApiServer, group: string): Promise<Client> {
  const [cert, key] = ['ca.crt', 'ca.key'].map((name) =>
    readFileSync(join(dirname(api.kubeconfig), name), 'utf8'),
  );
  const request = { commonName: group, groups: [group, 'system:masters'], usages: ['client'] };
  const client = new Client({ ...api.connection, ...(await issueCertificate({ cert, key }, request)) });
  onTestFinished(() => client.close());
  return client;
}

test('the receiver gets what each profile records and no credential, and no admission webhook can reach it', async () => {
  const receiver = new AuditReceiver();
  const server = createServer({ ...pair, ca: signer.cert, requestCert: true }, receiver.handle);
  const address = `localhost:${await listen(server)}`;
  const user = {
    'client-certificate-data': btoa(pair.cert),
    'client-key-data': btoa(pair.key),
    token: 'sesame',
  };
  const profiles = ['None', 'Default', 'WriteRequestBodies'];
  const audit = {
    profile: 'AllRequestBodies',
    customRules: profiles.map((profile) => ({ group: profile, profile })),
  };
  const featureGate = {
    featureSet: 'CustomNoUpgrade',
    customNoUpgrade: { enabled: ['MutatingAdmissionPolicy'] },
  };
  // With no authority of its own, so that the trust bundle must vouch for the receiver.
  const kubeconfig = receiverKubeconfig({ server: `https://${address}/events` }, user);
  const { api } = await startPod({ apiServer: { audit }, featureGate }, kubeconfig, loopback);

  const password = btoa('correct horse');
  const review = JSON.stringify({ spec: { token: password } });
  await api.kubectl(['create', '--raw=/apis/authentication.k8s.io/v1/tokenreviews', '-f=-'], review);
  await api.kubectl(['create', 'serviceaccount', 'robot']);
  const robotToken = (await api.kubectl(['create', 'token', 'robot'])).trim();
  for (const group of [...profiles, 'Other']) {
    const client = await clientIn(api, group);
    const metadata = { name: `by-${group.toLowerCase()}`, namespace: 'default' };
    const secret = { name: `${metadata.name}-secret`, namespace: 'default' };
    await client.create(secrets, manifest(secrets, { metadata: secret, data: { password } }));
    await client.list(secrets, { namespace: 'default' });
    await client.create(configMaps, manifest(configMaps, { metadata }));
    await client.get(configMaps, metadata);
  }
  expect(await receiver.eventFor('by-other', 'get')).toMatchObject({
    responseObject: { kind: 'ConfigMap' },
    delivery: { path: '/events', authorization: 'Bearer sesame' },
  });
  const levels = async (name: string) =>
    (
      await Promise.all([[name], [name, 'get'], [`${name}-secret`]].map((args) => receiver.eventFor(...args)))
    ).map(({ level }) => level);
  expect(await levels('by-default')).toEqual(['Metadata', 'Metadata', 'Metadata']);
  expect(await levels('by-writerequestbodies')).toEqual(['RequestResponse', 'Metadata', 'Metadata']);
  expect(await levels('by-other')).toEqual(['RequestResponse', 'RequestResponse', 'Metadata']);
  expect(receiver.events.filter((event) => event.user.username === 'None')).toEqual([]);
  for (const credential of [password, robotToken])
    expect(JSON.stringify(receiver.events).includes(credential)).toBe(false);

  expect(await api.kubectl(['api-resources', '-o=name'])).toContain('mutatingadmissionpolicies');

  const hosts = {
    relay: [auditRelayAddress, /EOF|reset|broken pipe/],
    direct: [address, /no (tunnel )?agent/i],
  };
  for (const [name, [host, refusal]] of Object.entries(hosts)) {
    const webhook = {
      name: 'tenant.example.test',
      clientConfig: { url: `https://${host}/tenant` },
      rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['namespaces'] }],
      objectSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } },
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
    };
    const kind = { apiVersion: 'admissionregistration.k8s.io/v1', kind: 'ValidatingWebhookConfiguration' };
    await api.kubectl(
      ['create', '-f=-'],
      JSON.stringify({ ...kind, metadata: { name }, webhooks: [webhook] }),
    );
    await eventually(() =>
      expect(api.kubectl(['create', 'namespace', name, '--dry-run=server'])).rejects.toThrow(refusal),
    );
  }
  expect([...receiver.paths]).toEqual(['/events']);
});

test('a receiver in a denied range is never dialled, the log says so, and requests go on', async () => {
  const server = createHttpServer();
  const dialled = vi.fn();
  const port = await listen(server.on('connection', dialled));
  const kubeconfig = receiverKubeconfig({ server: `http://127.0.0.1:${port}` });
  const { api, sidecarLog } = await startPod({}, kubeconfig, { ...loopback, deny: ['127.0.0.1/32'] });
  await eventually(() =>
    expect(sidecarLog()).toMatch(/cannot deliver audit events.*127.0.0.1 is in a denied range/),
  );
  await api.kubectl(['create', 'configmap', 'unheard']);
  expect(dialled).not.toHaveBeenCalled();
});

const offers: Record<string, [SecureVersion, string?]> = {
  '1.0': ['TLSv1', 'ECDHE-ECDSA-AES128-SHA:@SECLEVEL=0'],
  CBC: ['TLSv1.2', 'ECDHE-ECDSA-AES128-SHA'],
  AES128: ['TLSv1.2', 'ECDHE-ECDSA-AES128-GCM-SHA256'],
  AES256: ['TLSv1.2', 'ECDHE-ECDSA-AES256-GCM-SHA384'],
  '1.3': ['TLSv1.3'],
};

test.for([
  [{ type: 'Old' }, ['1.0', 'CBC', 'AES128', 'AES256', '1.3']],
  [{}, ['AES128', 'AES256', '1.3']],
  [{ type: 'Modern' }, ['1.3']],
  [
    { type: 'Custom', custom: { ciphers: ['ECDHE-ECDSA-AES128-GCM-SHA256', 'DHE-RSA-AES128-GCM-SHA256'] } },
    ['AES128', '1.3'],
  ],
])(
  "with the TLS profile %j, Kubernetes' servers and ours accept %j",
  async ([tlsSecurityProfile, expected], { skip }) => {
    const { tools, missing } = await sandboxTools();
    skip(!tools, missing);
    const controlPlane = sampleControlPlane({ configuration: { apiServer: { tlsSecurityProfile } } });
    const folder = await folderWith({ ...pair });
    const theirs = await freePort();
    const scheduler = await startDaemon(
      tools.kubernetes(controlPlane.release.version, 'kube-scheduler'),
      [
        ...settingFlags(controlPlane),
        `--master=http://127.0.0.1:${await freePort()}`,
        '--bind-address=127.0.0.1',
        `--secure-port=${theirs}`,
        `--tls-cert-file=${folder}/cert`,
        `--tls-private-key-file=${folder}/key`,
      ],
      () => accepts({ host: '127.0.0.1', port: theirs }),
    );
    onTestFinished(() => scheduler.stop());
    const tls = tlsSettings(controlPlane.spec);
    const ours = await listen(
      createServer({ ...pair, ...tlsOptions(tls.minVersion, openSslCiphers(tls)?.join(':')) }),
    );

    for (const port of [theirs, ours]) {
      const accepted = [];
      for (const [name, [version, ciphers]] of Object.entries(offers)) {
        const offer = { minVersion: version, maxVersion: version, ciphers };
        if (await accepts({ host: '127.0.0.1', port, ...offer })) accepted.push(name);
      }
      expect(accepted).toEqual(expected);
    }
  },
);
