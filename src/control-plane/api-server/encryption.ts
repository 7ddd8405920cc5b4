// An API server's keys for what it stores, and the sidecar that holds those of a KMS.
import type { KmsConfig } from '../../api/kms-protocol.ts';
import { kmsHealthPort } from '../../api/ports.ts';
import { flags, type Health } from '../../kube/container.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { toYaml } from '../../kube/yaml.ts';
import { programCommand } from '../../release/own-image.ts';
import type { ContainerSpec, Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { dialFlags } from '../dial-flags.ts';
import { isKms, isKmsName } from '../encryption/keys.ts';
import type { Provider } from '../encryption/providers.ts';
import { serviceAccountFields, serviceAccountKey } from '../keys.ts';
import { scratchMount, secretFor, secretMount } from '../mounts.ts';
import { additionalCAs } from '../setting-references.ts';

const sockets = scratchMount('kms');
const tokenKey = secretMount(serviceAccountKey);
const socketOf = (name: string): string => `${sockets.path}/${name}.sock`;

function entryOf({ name, key }: Provider): object {
  if (!key) return { identity: {} };
  return isKms(key)
    ? { kms: { apiVersion: 'v2', name, endpoint: `unix://${socketOf(name)}`, timeout: '10s' } }
    : { aescbc: { keys: [{ name, secret: key.secret }] } };
}

export function encryption(controlPlane: ControlPlane): Part {
  const names = { config: 'kas-secret-encryption-config', plugin: 'kms-plugin-config' };
  return encrypting(['secrets', 'configmaps'], names, controlPlane);
}

/** A Route may hold a private key. */
export function routeEncryption(controlPlane: ControlPlane): Part {
  const names = { config: 'openshift-apiserver-encryption-config', plugin: 'openshift-apiserver-kms-config' };
  return encrypting(['routes.route.openshift.io'], names, controlPlane);
}

function encrypting(
  resources: string[],
  names: Record<'config' | 'plugin', string>,
  controlPlane: ControlPlane,
): Part {
  const { spec, inputs, ownImage } = controlPlane;
  const providers = controlPlane.encryptionProviders();
  if (providers.length === 0) return { flags: [] };
  const keys = providers.flatMap(({ name, key }) =>
    key && isKms(key) ? { name, socket: socketOf(name), key } : [],
  );
  const plugin: KmsConfig = {
    keys,
    issuer: spec.issuerURL,
    signingKeyFile: `${tokenKey.path}/${serviceAccountFields.key}`,
    ca: additionalCAs(inputs),
  };
  const pluginFiles = { 'kms.json': JSON.stringify(plugin) };
  // The API server's container must not be able to read a cloud's credentials.
  const isApart = keys.some(({ key }) => key.provider !== 'AWS' || key.credentials);
  const files = {
    'config.yaml': toYaml({
      apiVersion: 'apiserver.config.k8s.io/v1',
      kind: 'EncryptionConfiguration',
      resources: [{ resources, providers: providers.map(entryOf) }],
    }),
    ...(keys.length > 0 && !isApart && pluginFiles),
  };
  // Named for its content, so that a container which restarts in an old pod still agrees with its neighbour.
  const config = secretMount(`${names.config}-${contentHash(files, 8)}`);
  const pluginConfig = isApart ? secretMount(`${names.plugin}-${contentHash(pluginFiles, 8)}`) : config;
  const sidecar: ContainerSpec = {
    name: 'kms-plugin',
    image: ownImage,
    command: [
      ...programCommand('kms-plugin'),
      ...flags({ config: `${pluginConfig.path}/kms.json`, 'health-port': kmsHealthPort }),
      ...dialFlags(controlPlane),
    ],
    mounts: [pluginConfig, sockets, tokenKey],
    health: { port: kmsHealthPort, live: '/healthz', ready: '/readyz' },
    requests: { cpu: '10m', memory: '64Mi' },
  };
  return {
    objects: [secretFor(config, files), ...(isApart ? [secretFor(pluginConfig, pluginFiles)] : [])],
    flags: flags({ 'encryption-provider-config': `${config.path}/config.yaml` }),
    ...(keys.length > 0
      ? { mounts: [config, sockets], sidecars: [sidecar], dialsOut: true }
      : { mounts: [config] }),
  };
}

/** For an API server's probes. In a KMS outage a running one serves on with the seeds that it has, but a new one could not write. */
export function readiness(
  { state }: ControlPlane,
  sidecars: ContainerSpec[],
): Pick<Health, 'ready' | 'started'> {
  return {
    ready: sidecars.some(({ name }) => name === 'kms-plugin') ? '/readyz?exclude=kms-providers' : '/readyz',
    started: isKmsName(state.encryption?.writer ?? '') ? '/readyz' : undefined,
  };
}
