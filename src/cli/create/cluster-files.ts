// What the flags of `create cluster` read from files, and the Secrets and ConfigMaps that carry it.
import { basename } from 'node:path';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { encryptionKeyName } from '../../api/names.ts';
import type { Problem } from '../../api/syntax.ts';
import { pullSecretKey } from '../../control-plane/control-plane.ts';
import { newAescbcKey } from '../../control-plane/encryption/keys.ts';
import { readManifests } from '../../guest/manifests.ts';
import { type ConfigMap, configMaps, manifest, type Secret, secrets } from '../../kube/resources.ts';
import { encodeData, secretValue } from '../../kube/secret-data.ts';
import { referencesOf } from '../../platforms/references.ts';
import { blameFlag } from '../blame-flag.ts';
import { markedMetadata } from '../marks.ts';
import type { Cloud } from './cloud.ts';
import { readFlagFile } from './flag-file.ts';
import { type Mirrors, parseMirrors } from './mirrors-file.ts';
import type { ClusterFlags } from './options.ts';
import { readPullSecret } from './pull-secret-file.ts';
import { sshKeyValues } from './ssh-key.ts';

export interface ClusterFiles {
  pullSecret: Secret;
  signingKey: Secret | undefined;
  /** Made here, not read. */
  encryptionKey: Secret;
  sshKey: Secret | undefined;
  trustBundle: ConfigMap | undefined;
  addons: ConfigMap[];
  mirrors: Mirrors | undefined;
}

export async function readClusterFiles(
  flags: ClusterFlags,
  defaults?: Cloud['defaults'],
): Promise<ClusterFiles> {
  const { saTokenIssuerPrivateKeyPath: keyFile, additionalTrustBundle: bundleFile } = flags;
  const metadata = (suffix: string): Secret['metadata'] => markedMetadata(`${flags.name}-${suffix}`, flags);
  const ssh = await sshKeyValues(flags, defaults?.sshKey);
  const pullSecret = (!flags.pullSecret && defaults?.pullSecret) || (await readPullSecret(flags.pullSecret));
  return {
    pullSecret: manifest(secrets, {
      metadata: metadata('pull-secret'),
      type: 'kubernetes.io/dockerconfigjson',
      data: encodeData({ [pullSecretKey]: pullSecret }),
    }),
    signingKey: keyFile
      ? manifest(secrets, {
          metadata: metadata('sa-signing-key'),
          data: encodeData({ key: await readFlagFile('--sa-token-issuer-private-key-path', keyFile) }),
        })
      : undefined,
    encryptionKey: newAescbcKey(markedMetadata(encryptionKeyName(flags.name), flags)),
    sshKey: ssh && manifest(secrets, { metadata: metadata('ssh-key'), data: encodeData(ssh) }),
    trustBundle: bundleFile
      ? manifest(configMaps, {
          metadata: metadata('ca-bundle'),
          data: { 'ca-bundle.crt': await readFlagFile('--additional-trust-bundle', bundleFile) },
        })
      : undefined,
    addons: (await readAddons(flags.addon ?? [])).map((data, index) =>
      manifest(configMaps, { metadata: metadata(`addon-${index + 1}`), data }),
    ),
    mirrors: flags.imageContentSources ? await readMirrors(flags.imageContentSources) : undefined,
  };
}

async function readMirrors(file: string): Promise<Mirrors> {
  const text = await readFlagFile('--image-content-sources', file);
  return blameFlag(`--image-content-sources: ${file}`, () => parseMirrors(text));
}

/** The data of a ConfigMap for each. */
async function readAddons(paths: string[]): Promise<Record<string, string>[]> {
  const files = await Promise.all(
    paths.map(async (origin) => ({ origin, text: await readFlagFile('--addon', origin) })),
  );
  const reading = await readManifests(files);
  if ('problem' in reading) throw new Error(`--addon: ${reading.problem}`);
  const empty = paths.find((path) => !reading.manifests.some(({ origin }) => origin.startsWith(`${path}, `)));
  if (empty !== undefined) throw new Error(`--addon: ${empty} holds no object`);
  return files.map(({ origin, text }) => ({ [keyFor(origin)]: text }));
}

function keyFor(path: string): string {
  const name = basename(path);
  return /^\w[-.\w]{0,200}$/.test(name) ? name : 'manifests.yaml';
}

/** What the operator would say of the key and the bundle. */
export function contentProblems(
  cluster: HostedCluster,
  { signingKey, trustBundle }: ClusterFiles,
): Problem[] {
  const contents = new Map([
    [signingKey?.metadata.name, { key: secretValue(signingKey, 'key') ?? '' }],
    [trustBundle?.metadata.name, trustBundle?.data],
  ]);
  return referencesOf(cluster).flatMap(({ path, name, problem }) => {
    const values = contents.get(name);
    const fault = values && problem?.(values, undefined);
    // The operator speaks of the key of a Secret or ConfigMap, which here is the whole file.
    return fault ? [{ path, message: `the file ${fault.replace(/,? in "[^"]+"\.$/, '.')}` }] : [];
  });
}
