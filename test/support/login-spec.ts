import { readLoginAnnotations } from '../../src/api/login-annotations.ts';
import { loginReferences } from '../../src/control-plane/login-references.ts';
import { namedCertificateReferences } from '../../src/control-plane/named-certificates.ts';
import { sampleCluster } from './api-objects.ts';
import { sampleControlPlane } from './control-plane.ts';

interface Options {
  configuration?: object;
  annotations?: Record<string, string>;
  /** The user's Secrets and ConfigMaps, by name. */
  objects?: Record<string, Record<string, string>>;
  host?: string;
  port?: number;
}

/** A control plane whose OAuth server is on a node port, with the inputs that the operator would copy. */
export function loginControlPlane({
  configuration,
  annotations,
  objects = {},
  host = '127.0.0.1',
  port = 30004,
}: Options = {}) {
  const services = [
    ...sampleCluster().spec.services.filter(({ service }) => service !== 'OAuthServer'),
    { service: 'OAuthServer', servicePublishingStrategy: { type: 'NodePort', nodePort: { address: host } } },
  ];
  const cluster = sampleCluster({ services, configuration }, { annotations });
  const inputs = [...loginReferences(cluster.spec), ...namedCertificateReferences(cluster)]
    .filter(({ name, problem }) => objects[name] && !problem(objects[name], undefined))
    .map(({ role, name }) => [role, { secret: `${role}-copy`, values: objects[name] }]);
  return sampleControlPlane(
    { services, configuration: readLoginAnnotations(cluster).configuration },
    { nodePorts: { APIServer: 30001, Konnectivity: 30002, Ignition: 30003, OAuthServer: port } },
    { inputs: Object.fromEntries(inputs), dialRanges: { allow: ['127.0.0.0/8'], deny: [] } },
  );
}

export function htpasswdProvider(name: string, secret = name, more: object = {}) {
  return { name, type: 'HTPasswd', htpasswd: { fileData: { name: secret } }, ...more };
}
