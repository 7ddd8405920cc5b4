// Stands in for the kubelet: runs a real API server and the image policy sidecar as they are rendered, on loopback.
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { imageAdmission, imageAdmissionPlugins } from '../../src/control-plane/api-server/image-admission.ts';
import { certificates } from '../../src/control-plane/certificates.ts';
import { imagePolicyRoute } from '../../src/control-plane/direct-routes.ts';
import { imagePolicyReferences } from '../../src/control-plane/image-policy-references.ts';
import { imagePolicyObjects } from '../../src/guest/image-policy.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { startApiServer } from './api-server.ts';
import { sampleControlPlane } from './control-plane.ts';
import { startDaemon, type Daemon } from './daemon.ts';
import { ownFlags } from './own-flags.ts';

type Files = Record<string, Record<string, string>>;

interface Options {
  spec: object;
  /** In the HostedCluster's namespace, by name. */
  secrets: Files;
  pullSecret: string;
  additionalCAs: string;
}

export type ImageAdmission = Awaited<ReturnType<typeof startImageAdmission>>;

export async function startImageAdmission({ spec, secrets, pullSecret, additionalCAs }: Options) {
  const root = await mkdtemp(join(tmpdir(), 'pod-'));
  const rooted = (text: string): string => text.replaceAll(/\/etc\/(?=secrets|config)/g, `${root}/etc/`);
  const sample = sampleControlPlane(spec);
  const copies = imagePolicyReferences(sample.spec).map(({ role, name }) => [
    role,
    { secret: role, values: secrets[name] },
  ]);
  const controlPlane = {
    ...sample,
    inputs: { ...Object.fromEntries(copies), 'trust-bundle': { values: { 'ca-bundle.crt': additionalCAs } } },
    dialRanges: { allow: ['127.0.0.1/32'], deny: [] },
  };

  const volumes: Files = {
    ...Object.fromEntries(copies.map(([, { secret, values }]) => [secret, values])),
    'pull-secret': { '.dockerconfigjson': pullSecret },
  };
  async function issue({ secret, hosts, commonName, usages }, signer): Promise<void> {
    const { cert, key } = await issueCertificate(signer, {
      commonName,
      usages,
      hosts: hosts?.(controlPlane),
    });
    volumes[secret] = { 'tls.crt': cert, 'tls.key': key, 'ca.crt': signer.cert };
  }
  async function mount(mounts, objects): Promise<void> {
    for (const { name, path } of mounts) {
      const data = volumes[name] ?? objects.find(({ metadata }) => metadata.name === name).data;
      await mkdir(rooted(path), { recursive: true });
      for (const [key, value] of Object.entries(data))
        await writeFile(join(rooted(path), key), rooted(value));
    }
  }

  await issue(certificates.imagePolicyServer, await createSigner('root-ca'));
  const part = imageAdmission(controlPlane);
  await mount(part.mounts, part.objects);
  const api = await startApiServer({
    controllerManager: true,
    extraArgs: [
      ...part.flags.map(rooted),
      `--enable-admission-plugins=${imageAdmissionPlugins(controlPlane).join(',')}`,
      '--feature-gates=ImageVolume=true',
    ],
  });
  const [cert, key] = await Promise.all(
    ['ca.crt', 'ca.key'].map((name) => readFile(join(dirname(api.kubeconfig), name), 'utf8')),
  );
  await issue(certificates.imagePolicyClient, { cert, key });

  const network = { ...controlPlane.network, podPort: Number(new URL(api.connection.server).port) };
  const { sidecars, objects } = imageAdmission({ ...controlPlane, network });
  const [{ command, mounts, health }] = sidecars;
  await mount(mounts, objects);
  let sidecar: Daemon | undefined;

  return {
    api,
    controlPlane,
    async startSidecar(): Promise<void> {
      const args = ['--import=tsx', 'src/servers/image-policy/main.ts', ...ownFlags(command).map(rooted)];
      sidecar = await startDaemon(process.execPath, args, async () =>
        (await fetch(`http://127.0.0.1:${health.port}${health.ready}`)).text(),
      );
    },
    stopSidecar: async () => sidecar?.stop(),
    /** There is no tunnel here, so the webhook names what the tunnel server would dial. */
    async applyGuestObjects(imagePolicy = controlPlane.spec.imagePolicy): Promise<void> {
      const find = (name: string) => ({ data: encodeData(volumes[name]) });
      const items = imagePolicyObjects(
        { ...controlPlane, spec: { ...controlPlane.spec, imagePolicy } },
        find,
      );
      const { asked, dialled } = imagePolicyRoute;
      const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items }).replace(
        asked.host,
        dialled.host,
      );
      await api.kubectl(['apply', '--server-side', '-f', '-'], list);
    },
    async stop(): Promise<void> {
      await Promise.all([sidecar?.stop(), api.stop()]);
      await rm(root, { recursive: true, force: true });
    },
  };
}
