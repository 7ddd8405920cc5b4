// The part of Ignition's config format that we write.
import type { ProxySettings } from '../api/proxy.ts';

export interface NodeFile {
  path: string;
  contents: string;
  mode?: number;
}

export interface Unit {
  name: string;
  enabled?: boolean;
  contents?: string;
  dropins?: { name: string; contents: string }[];
}

/** What a node is given: the same whichever program writes it to disk. */
export interface NodeConfig {
  directories: string[];
  files: NodeFile[];
  units: Unit[];
}

const version = '3.2.0';

function dataURL(text: string): string {
  return `data:text/plain;base64,${Buffer.from(text).toString('base64')}`;
}

export function ignitionPayload({ directories, files, units }: NodeConfig): string {
  return JSON.stringify({
    ignition: { version },
    storage: {
      directories: directories.map((path) => ({ path, mode: 0o755 })),
      files: files.map(({ path, contents, mode = 0o644 }) => ({
        path,
        mode,
        overwrite: true,
        contents: { source: dataURL(contents) },
      })),
    },
    systemd: { units },
  });
}

interface UserDataInput {
  /** The Ignition server's host and port. */
  endpoint: string;
  ca: string;
  token: string;
  /** `<namespace>/<name>` */
  nodePool: string;
  revision: string;
  proxy?: ProxySettings;
  additionalCAs?: string;
}

/** What a machine boots with: only a pointer, since clouds limit its size. */
export function userData(input: UserDataInput): string {
  const { endpoint, ca, token, nodePool, revision, proxy, additionalCAs } = input;
  // A bundle can be large, so it is here only if there is a proxy to verify with it.
  const authorities = additionalCAs && /^https:/i.test(proxy?.httpsProxy ?? '') ? [ca, additionalCAs] : [ca];
  const httpHeaders = [
    { name: 'Authorization', value: `Bearer ${Buffer.from(token).toString('base64')}` },
    { name: 'NodePool', value: nodePool },
    { name: 'TargetConfigVersionHash', value: revision },
  ];
  return JSON.stringify({
    ignition: {
      version,
      security: { tls: { certificateAuthorities: authorities.map((pem) => ({ source: dataURL(pem) })) } },
      proxy,
      config: { merge: [{ source: `https://${endpoint}/ignition`, httpHeaders }] },
    },
  });
}
