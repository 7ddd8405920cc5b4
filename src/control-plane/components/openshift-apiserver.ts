// OpenShift's aggregated API server, for a release that has it.
import { hostPort } from '../../api/addresses.ts';
import { mergeArgs } from '../../api/extra-args.ts';
import { etcdEndpoints, etcdPrefix } from '../../api/spec/etcd.ts';
import { tlsSettings } from '../../api/tls-profile.ts';
import { applicationDomain } from '../../guest/cluster-config.ts';
import { flags } from '../../kube/container.ts';
import { refOf } from '../../kube/keys.ts';
import { endpointOf } from '../../kube/transport/sockets.ts';
import { toYaml } from '../../kube/yaml.ts';
import { imageOf, openShiftAPIComponent as name } from '../../release/releases.ts';
import { additionalTrust } from '../additional-trust.ts';
import { relayedAudit } from '../api-server/audit-webhook.ts';
import { readiness, routeEncryption } from '../api-server/encryption.ts';
import { auditLog } from '../api-server/settings.ts';
import { storage } from '../api-server/storage.ts';
import { certificates } from '../certificates.ts';
import { componentService } from '../component-service.ts';
import { type Component, joinParts, type Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { kubeconfigKey, kubeconfigs } from '../credentials.ts';
import { openShiftAPIRoute } from '../direct-routes.ts';
import { etcdServiceURL } from '../etcd-members.ts';
import { certificateMount, configMapFor, configMount, scratchMount, secretMount } from '../mounts.ts';
import { localAPIServer } from '../publishing.ts';
import { kubeApiserver } from './kube-apiserver.ts';
import { localAuditRelay, tunnelClient } from './tunnel-client.ts';

const port = 8443;
const stopDelaySeconds = 5;
const tls = certificateMount(certificates.openShiftAPIServer);
const kubeconfig = secretMount(kubeconfigs.openShiftAPI.secret);
const kubeconfigFile = `${kubeconfig.path}/${kubeconfigKey}`;
const config = configMount(name);
const scratch = scratchMount('scratch');

export const openShiftApiserver: Component = {
  name,
  needs: [kubeApiserver],
  runs: (spec) => spec.openShiftAPI === true,
  render: (controlPlane) => {
    const { release, spec, inputs } = controlPlane;
    const parts = joinParts([
      ownStorage(controlPlane),
      routeEncryption(controlPlane),
      auditLog(controlPlane, `${name}-audit-config`),
      relayedAudit(controlPlane, secretMount(`${name}-audit-webhook`), localAuditRelay),
      { ...additionalTrust(`${name}-additional-ca`, inputs), flags: [] },
      tunnelClient(controlPlane, kubeconfig, dialledDirectly(controlPlane)),
    ]);
    const data = { 'config.yaml': toYaml(configuration(controlPlane, parts.flags)) };
    return {
      // Of the places outside, the program itself dials only an etcd. All else goes through its proxy.
      dialsOut: parts.dialsOut || spec.etcd.managementType === 'Unmanaged',
      // It has no setting that ends watches, and would wait for them until it is killed.
      graceSeconds: 2 * stopDelaySeconds,
      objects: [
        componentService(openShiftAPIRoute.dialled, name, 'https'),
        configMapFor(config, data),
        ...parts.objects,
      ],
      containers: [
        {
          name,
          image: imageOf(release, name),
          command: [
            '/usr/bin/openshift-apiserver',
            'start',
            ...flags({
              config: `${config.path}/config.yaml`,
              'authentication-kubeconfig': kubeconfigFile,
              'authorization-kubeconfig': kubeconfigFile,
              'authentication-skip-lookup': true,
              'authorization-always-allow-paths': '/healthz,/readyz,/livez',
              'requestheader-client-ca-file': tls.ca,
              'requestheader-allowed-names': certificates.aggregator.commonName,
            }),
          ],
          env: [{ name: 'TMPDIR', value: scratch.path }, ...parts.env],
          ports: { https: port },
          mounts: [config, tls, kubeconfig, scratch, ...parts.mounts],
          health: {
            port,
            scheme: 'HTTPS' as const,
            live: '/livez?exclude=etcd',
            ...readiness(controlPlane, parts.sidecars),
          },
          requests: { cpu: '20m', memory: '150Mi' },
        },
        ...parts.sidecars,
      ].map((each) => ({ ...each, stopDelaySeconds })),
    };
  },
};

function etcdServers({ spec }: ControlPlane): string[] {
  return spec.etcd.unmanaged ? etcdEndpoints(spec) : [etcdServiceURL];
}

function ownStorage(controlPlane: ControlPlane): Part {
  const { spec } = controlPlane;
  const shared = storage(controlPlane);
  const own = flags({
    'etcd-servers': etcdServers(controlPlane).join(','),
    // An external etcd may hold other clusters, and may let this one write only under its prefix.
    'etcd-prefix': `${spec.etcd.unmanaged ? etcdPrefix(spec).replace(/\/$/, '') : ''}/openshift.io`,
  });
  return { ...shared, flags: mergeArgs(shared.flags, own) };
}

/** With their ports, since a tenant can name any host as a registry or a webhook. */
function dialledDirectly(controlPlane: ControlPlane): string[] {
  return [localAPIServer, ...etcdServers(controlPlane).map((url) => endpointOf(new URL(url)))].map((each) =>
    hostPort(each.host, each.port),
  );
}

/** It takes kube-apiserver's flags for storage, encryption and audit, but only in this file. */
function configuration({ cluster, spec }: ControlPlane, args: string[]): object {
  const { minVersion, cipherSuites } = tlsSettings(spec);
  const pairs = args.map((arg) => arg.slice(2).replaceAll('$$', '$').split(/=(.*)/s, 2));
  return {
    apiVersion: 'openshiftcontrolplane.config.openshift.io/v1',
    kind: 'OpenShiftAPIServerConfig',
    servingInfo: {
      bindAddress: `0.0.0.0:${port}`,
      // Its default is IPv4 alone.
      bindNetwork: 'tcp',
      certFile: tls.cert,
      keyFile: tls.key,
      minTLSVersion: minVersion,
      cipherSuites,
    },
    kubeClientConfig: { kubeConfig: kubeconfigFile },
    apiServerArguments: Object.fromEntries(pairs.map(([flag, value]) => [flag, [value]])),
    // What these need is not there: controllers for the first two and for quotas, and the User kind for the limit.
    apiServers: {
      perGroupOptions: ['apps', 'build'].map((group) => ({
        name: `${group}.openshift.io`,
        disabledVersions: ['v1'],
      })),
    },
    admission: {
      disabledPlugins: [
        'quota.openshift.io/ClusterResourceQuota',
        'project.openshift.io/ProjectRequestLimit',
      ],
    },
    routingConfig: { subdomain: applicationDomain({ name: refOf(cluster).name, spec }) },
  };
}
