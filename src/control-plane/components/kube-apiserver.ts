import { flags } from '../../kube/container.ts';
import { certificates } from '../certificates.ts';
import type { Component } from '../component.ts';
import { serviceAccountFields, serviceAccountKey } from '../keys.ts';
import { certificateMount, secretMount } from '../mounts.ts';
import { publishedServices } from '../publishing.ts';
import { etcd, etcdURL } from './etcd.ts';
import { egress, tunnelServer } from './tunnel-server.ts';

const serving = certificateMount(certificates.apiServer);
const etcdClient = certificateMount(certificates.etcdClient);
const kubeletClient = certificateMount(certificates.kubeletClient);
const aggregator = certificateMount(certificates.aggregator);
const tokenKey = secretMount(serviceAccountKey);

export const kubeApiserver: Component = {
  name: 'kube-apiserver',
  needs: [etcd],
  render: (controlPlane) => {
    const { release, network, spec } = controlPlane;
    const port = network.podPort;
    return {
      objects: [egress.config],
      containers: [
        {
          name: 'kube-apiserver',
          image: release.images['kube-apiserver'],
          command: [
            '/usr/local/bin/kube-apiserver',
            ...flags({
              'advertise-address': network.advertised.host,
              'secure-port': port,
              // Every replica advertises the same address, and would withdraw it for all when it stops.
              'endpoint-reconciler-type': 'none',
              'service-cluster-ip-range': network.serviceCIDR,
              'tls-cert-file': serving.cert,
              'tls-private-key-file': serving.key,
              'client-ca-file': serving.ca,
              'authorization-mode': 'Node,RBAC',
              'enable-admission-plugins': 'NodeRestriction',
              'enable-bootstrap-token-auth': true,
              'allow-privileged': true,
              'etcd-servers': etcdURL,
              'etcd-cafile': etcdClient.ca,
              'etcd-certfile': etcdClient.cert,
              'etcd-keyfile': etcdClient.key,
              'egress-selector-config-file': egress.file,
              'enable-aggregator-routing': true,
              'kubelet-certificate-authority': kubeletClient.ca,
              'kubelet-client-certificate': kubeletClient.cert,
              'kubelet-client-key': kubeletClient.key,
              'kubelet-preferred-address-types': 'InternalIP,ExternalIP,Hostname',
              'proxy-client-cert-file': aggregator.cert,
              'proxy-client-key-file': aggregator.key,
              'requestheader-client-ca-file': aggregator.ca,
              'requestheader-allowed-names': certificates.aggregator.commonName,
              'requestheader-username-headers': 'X-Remote-User',
              'requestheader-group-headers': 'X-Remote-Group',
              'requestheader-extra-headers-prefix': 'X-Remote-Extra-',
              'service-account-issuer': spec.issuerURL,
              'service-account-jwks-uri': `${spec.issuerURL.replace(/\/$/, '')}/openid/v1/jwks`,
              'service-account-key-file': `${tokenKey.path}/${serviceAccountFields.bundle}`,
              'service-account-signing-key-file': `${tokenKey.path}/${serviceAccountFields.key}`,
              // Otherwise open watches hold a stopping pod until it is killed.
              'shutdown-watch-termination-grace-period': '2s',
              'shutdown-send-retry-after': true,
              profiling: false,
            }),
          ],
          ports: { [publishedServices.APIServer.targetPort]: port },
          mounts: [serving, etcdClient, kubeletClient, aggregator, tokenKey, ...egress.mounts],
          // Restarting the API server would not bring etcd back.
          health: { port, scheme: 'HTTPS', live: '/livez?exclude=etcd', ready: '/readyz' },
          requests: { cpu: '50m', memory: '300Mi' },
          // The official binary carries this as a file capability, and cannot be executed without it.
          capabilities: ['NET_BIND_SERVICE'],
        },
        tunnelServer(controlPlane),
      ],
    };
  },
};
