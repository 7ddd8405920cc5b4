// The operator's own AWS credentials: Secrets in its namespace, which `hypershift install` makes.
// Each has the keys `credentials` and `region`, and may have `endpoint` and `ca.crt`.

/** It also has the key `bucket`. */
export const oidcSecretName = 'hypershift-operator-oidc-provider-s3-credentials';

/** For endpoint services, in the management cluster's account. */
export const privateLinkSecretName = 'hypershift-operator-private-credentials';

/** In place of `credentials`: another Secret of the namespace that has them, and its key. */
export const referenceKeys = { secret: 'credentials-secret', key: 'credentials-key' };

/** Tells the CLI where the operator publishes OIDC documents. It has `name` and `region`, and may have `endpoint`. */
export const oidcConfigMap = { namespace: 'kube-public', name: 'oidc-storage-provider-s3-config' };
