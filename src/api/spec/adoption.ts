import { flag, immutable, list, object, reference, text, texts } from '../fields.ts';

const kubeadmIssuer = 'https://kubernetes.default.svc.cluster.local';

export const adoption = object(
  'An existing control plane that this one takes over, with spec.etcd.unmanaged and spec.serviceAccountSigningKey.',
  {
    certificateAuthority: immutable(reference('A Secret with the keys tls.crt and tls.key of its CA.')),
    encryptionConfiguration: immutable(
      reference('A Secret whose key encryption-config.yaml is its EncryptionConfiguration, if it has one.'),
    ).optional(),
    retiredEncryptionKeys: texts(
      'Keys that nothing is stored with any more, by name, or identity. Only these may leave the configuration.',
      64,
    ).optional(),
    apiServerNames: texts(
      'The DNS names and IP addresses by which its nodes and clients know the API server.',
      64,
    ).optional(),
    serviceAccountIssuers: list(
      "The issuers of its tokens, which are accepted beside spec.issuerURL. The default is kubeadm's.",
      text('An issuer.').min(1).max(2048),
      8,
    ).default([kubeadmIssuer]),
    verifyKubelets: flag(
      "Whether kubelets' serving certificates must come from the CA. Under kubeadm they are self-signed.",
    ).optional(),
  },
);
