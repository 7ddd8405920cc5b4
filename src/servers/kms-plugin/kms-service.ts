// Kubernetes' KMS v2 service, as k8s.io/kms/apis/v2 numbers its fields. Those that we do not use are left out.
import { fromJSON, type ServiceDefinition } from '@grpc/proto-loader';

const messages = {
  StatusRequest: { fields: {} },
  StatusResponse: {
    fields: {
      version: { id: 1, type: 'string' },
      healthz: { id: 2, type: 'string' },
      keyID: { id: 3, type: 'string' },
    },
  },
  EncryptRequest: { fields: { plaintext: { id: 1, type: 'bytes' }, uid: { id: 2, type: 'string' } } },
  EncryptResponse: { fields: { ciphertext: { id: 1, type: 'bytes' }, keyID: { id: 2, type: 'string' } } },
  DecryptRequest: { fields: { ciphertext: { id: 1, type: 'bytes' }, uid: { id: 2, type: 'string' } } },
  DecryptResponse: { fields: { plaintext: { id: 1, type: 'bytes' } } },
};

const methods = Object.fromEntries(
  ['Status', 'Encrypt', 'Decrypt'].map((name) => [
    name,
    { requestType: `${name}Request`, responseType: `${name}Response`, comment: '' },
  ]),
);

export function kmsService(): ServiceDefinition {
  const nested = { v2: { nested: { ...messages, KeyManagementService: { methods } } } };
  return fromJSON({ nested }, { defaults: true })['v2.KeyManagementService'] as ServiceDefinition;
}
