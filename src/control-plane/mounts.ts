import type { Volume } from 'kubernetes-types/core/v1.d.ts';
import { type ConfigMap, configMaps, manifest, type Secret, secrets } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';

export interface Mount {
  name: string;
  path: string;
  writable?: boolean;
  /** A running pod is told of changes in another way, so they restart nothing. */
  restartsNothing?: boolean;
  /** Absent for a StatefulSet's claim. */
  source?: Omit<Volume, 'name'>;
}

export function secretMount(name: string): Mount {
  // Readable through the pod's fsGroup, and by no one else.
  return { name, path: `/etc/secrets/${name}`, source: { secret: { secretName: name, defaultMode: 0o440 } } };
}

export function configMount(name: string): Mount {
  return { name, path: `/etc/config/${name}`, source: { configMap: { name } } };
}

export function scratchMount(name: string): Mount {
  return {
    name,
    path: `/run/${name}`,
    writable: true,
    source: { emptyDir: { medium: 'Memory', sizeLimit: '1Mi' } },
  };
}

export function certificateMount({
  secret,
}: {
  secret: string;
}): Mount & Record<'cert' | 'key' | 'ca', string> {
  const mount = secretMount(secret);
  return {
    ...mount,
    cert: `${mount.path}/tls.crt`,
    key: `${mount.path}/tls.key`,
    ca: `${mount.path}/ca.crt`,
  };
}

/** What a `configMount` shows. */
export function configMapFor({ name }: Mount, files: Record<string, string>): ConfigMap {
  return manifest(configMaps, { metadata: { name }, data: files });
}

/** What a `secretMount` shows. */
export function secretFor({ name }: Mount, files: Record<string, string>): Secret {
  return manifest(secrets, { metadata: { name }, data: encodeData(files) });
}
