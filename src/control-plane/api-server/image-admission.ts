// The HostedCluster's rules go through a plug-in that is configured by file, where no hosted administrator reaches.
import { activeImagePolicy } from '../../api/image-policy.ts';
import { flags } from '../../kube/container.ts';
import { toYaml } from '../../kube/yaml.ts';
import { certificates } from '../certificates.ts';
import type { Part } from '../component.ts';
import { imagePolicySidecar } from '../components/image-policy.ts';
import type { ControlPlane } from '../control-plane.ts';
import { imagePolicyRoute } from '../direct-routes.ts';
import { verifierPaths } from '../image-policy-config.ts';
import { certificateMount, configMapFor, configMount } from '../mounts.ts';
import { podKubeconfig } from '../pod-kubeconfig.ts';

const plugin = 'ImagePolicyWebhook';
const config = configMount('kas-image-admission');
const tls = certificateMount(certificates.imagePolicyServer);
const noCache = -1;

/** For `--enable-admission-plugins`. The plug-in stops the API server from starting if it has no configuration. */
export function imageAdmissionPlugins({ spec }: Pick<ControlPlane, 'spec'>): string[] {
  return activeImagePolicy(spec)?.rules.length ? [plugin] : [];
}

export function imageAdmission(controlPlane: ControlPlane): Part {
  if (!activeImagePolicy(controlPlane.spec)) return { flags: [] };
  const { containers, objects } = imagePolicySidecar(controlPlane);
  const part = imageAdmissionPlugins(controlPlane).length > 0 ? pluginConfiguration() : { flags: [] };
  return {
    ...part,
    objects: [...(part.objects ?? []), ...objects],
    sidecars: containers,
    routes: [imagePolicyRoute],
    dialsOut: true,
  };
}

function pluginConfiguration(): Part {
  // Unlike a registered webhook, the plug-in ignores the egress selector.
  const { host, port } = imagePolicyRoute.dialled;
  const cluster = {
    server: `https://${host}:${port}${verifierPaths.review}`,
    'certificate-authority': tls.ca,
  };
  // The verifier has a cache of its own, which holds digests and never tags.
  const imagePolicy = {
    kubeConfigFile: `${config.path}/kubeconfig`,
    allowTTL: noCache,
    denyTTL: noCache,
    defaultAllow: false,
  };
  const data = {
    'config.yaml': toYaml({
      apiVersion: 'apiserver.config.k8s.io/v1',
      kind: 'AdmissionConfiguration',
      plugins: [{ name: plugin, configuration: { imagePolicy } }],
    }),
    kubeconfig: podKubeconfig('image-policy', cluster),
  };
  return {
    objects: [configMapFor(config, data)],
    mounts: [config, tls],
    flags: flags({ 'admission-control-config-file': `${config.path}/config.yaml` }),
  };
}
