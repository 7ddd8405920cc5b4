// The API server's sidecar that judges images: our verifier, or Portieris.
import { activeImagePolicy } from '../../api/image-policy.ts';
import type { ImageRule } from '../../api/image-policy-rules.ts';
import { imagePolicyPorts } from '../../api/ports.ts';
import { flags } from '../../kube/container.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { locationsOf } from '../../release/image-rewriting.ts';
import { programCommand } from '../../release/own-image.ts';
import { certificates } from '../certificates.ts';
import type { ContainerSpec } from '../component.ts';
import { pullSecretKey, pullSecretName, type ControlPlane } from '../control-plane.ts';
import { dialFlags } from '../dial-flags.ts';
import { imagePolicyRoute } from '../direct-routes.ts';
import type { VerifierConfig } from '../image-policy-config.ts';
import { systemImages } from '../image-policy-exemptions.ts';
import { imagePolicyReferences } from '../image-policy-references.ts';
import {
  certificateMount,
  configMapFor,
  configMount,
  type Mount,
  scratchMount,
  secretMount,
} from '../mounts.ts';
import { podKubeconfig } from '../pod-kubeconfig.ts';
import { ownTlsFlags } from '../setting-flags.ts';
import { additionalCAs } from '../setting-references.ts';

interface Sidecar {
  containers: ContainerSpec[];
  objects: KubeObject[];
}

const name = 'image-policy';
const { port } = imagePolicyRoute.dialled;
const tls = certificateMount(certificates.imagePolicyServer);
const client = certificateMount(certificates.imagePolicyClient);
const access = configMount('image-policy-access');
const kubeconfig = `${access.path}/kubeconfig`;
const authorities = configMount('image-policy-ca');
const config = configMount('image-policy-config');
// It changes when an upgrade ends, which must not restart the API server a second time.
const nodeImages: Mount = { ...configMount('image-policy-node-images'), restartsNothing: true };
// The verifier reads it at each use.
const pullSecret: Mount = { ...secretMount(pullSecretName), restartsNothing: true };

/** Empty while admission is off. */
export function imagePolicySidecar(controlPlane: ControlPlane): Sidecar {
  const policy = activeImagePolicy(controlPlane.spec);
  if (!policy) return { containers: [], objects: [] };

  const { containers, objects } = policy.portierisImage
    ? portieris(controlPlane, policy.portierisImage)
    : builtIn(controlPlane, policy.rules);
  const shared = [
    configMapFor(access, { kubeconfig: localKubeconfig(controlPlane) }),
    configMapFor(authorities, { 'ca.crt': additionalCAs(controlPlane.inputs) ?? '' }),
  ];
  return { containers, objects: [...shared, ...objects] };
}

function builtIn(controlPlane: ControlPlane, rules: ImageRule[]): Sidecar {
  const { spec, inputs, release, nodeRelease, ownImage } = controlPlane;
  const secrets = imagePolicyReferences(spec).flatMap(({ role }) => {
    const input = inputs[role];
    return input ? [{ role, mount: secretMount(input.secret) }] : [];
  });
  const settings: VerifierConfig = {
    rules,
    secretFolders: Object.fromEntries(secrets.map(({ role, mount }) => [role, mount.path])),
    systemImages: systemImages(controlPlane, release),
    pauseImage: release.images.pause,
    imageContentSources: spec.imageContentSources ?? [],
  };
  const container: ContainerSpec = {
    name,
    image: ownImage,
    command: [
      ...programCommand(name),
      ...flags({
        port,
        'health-port': imagePolicyPorts.health,
        'tls-dir': tls.path,
        kubeconfig,
        config: `${config.path}/config.json`,
        'node-images': `${nodeImages.path}/images`,
        'pull-secret': `${pullSecret.path}/${pullSecretKey}`,
        'ca-file': `${authorities.path}/ca.crt`,
      }),
      ...ownTlsFlags(controlPlane),
      ...dialFlags(controlPlane),
    ],
    mounts: [
      tls,
      client,
      access,
      authorities,
      config,
      nodeImages,
      pullSecret,
      ...secrets.map(({ mount }) => mount),
    ],
    health: { port: imagePolicyPorts.health, live: '/healthz', ready: '/readyz' },
    requests: { cpu: '10m', memory: '48Mi' },
  };
  return {
    containers: [container],
    objects: [
      configMapFor(config, { 'config.json': JSON.stringify(settings, undefined, 2) }),
      configMapFor(nodeImages, { images: systemImages(controlPlane, nodeRelease).join('\n') }),
    ],
  };
}

/** Portieris has its port and these paths built in. */
function portieris({ spec }: ControlPlane, image: string): Sidecar {
  const container: ContainerSpec = {
    name: 'portieris',
    image: locationsOf(image, { registryOverrides: [], imageContentSources: spec.imageContentSources })[0],
    command: ['/portieris', ...flags({ kubeconfig, logtostderr: true })],
    env: [{ name: 'SSL_CERT_DIR', value: authorities.path }],
    mounts: [
      { ...tls, path: '/etc/certs' },
      client,
      access,
      authorities,
      {
        name: 'portieris-trust',
        path: '/run/.trust',
        writable: true,
        source: { emptyDir: { medium: 'Memory', sizeLimit: '64Mi' } },
      },
      { ...scratchMount('portieris-tmp'), path: '/tmp' },
    ],
    health: { port, scheme: 'HTTPS', live: '/health/liveness', ready: '/health/readiness' },
    requests: { cpu: '5m', memory: '20Mi' },
  };
  return { containers: [container], objects: [] };
}

function localKubeconfig({ network }: ControlPlane): string {
  const cluster = {
    server: `https://127.0.0.1:${network.podPort}`,
    'tls-server-name': 'localhost',
    'certificate-authority': client.ca,
  };
  return podKubeconfig(name, cluster, { 'client-certificate': client.cert, 'client-key': client.key });
}
