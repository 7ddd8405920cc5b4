// The operator's own AWS credentials: Secrets in its namespace, which `hypershift install` makes.
// Each has the keys `credentials` and `region`, and may have `endpoint` and `ca.crt`.

/** It also has the key `bucket`. */
export const oidcSecretName = 'hypershift-operator-oidc-provider-s3-credentials';

/** For endpoint services, in the management cluster's account. */
export const privateLinkSecretName = 'hypershift-operator-private-credentials';
