// The part of Ignition's config format that we write.
import type { ProxySettings } from '../api/proxy.ts';

export type Account = { id: number } | { name: string };

export interface NodeFile {
  path: string;
  contents: string | Buffer;
  mode?: number;
  /** Of `contents`. The file is written unpacked. */
  compression?: 'gzip';
  user?: Account;
  group?: Account;
}

export interface Unit {
  name: string;
  enabled?: boolean;
  mask?: boolean;
  contents?: string;
  dropins?: { name: string; contents: string }[];
}

/** What a node is given: the same whichever program writes it to disk. */
export interface NodeConfig {
  directories: string[];
  files: NodeFile[];
  units: Unit[];
  sshKeys?: string[];
  kernelArguments?: string[];
}

interface Payload {
  ignition: { version: string };
  storage: {
    directories: { path: string; mode: number }[];
    files: (Pick<NodeFile, 'path' | 'mode' | 'user' | 'group'> & {
      overwrite: true;
      contents: Pick<NodeFile, 'compression'> & { source: string };
    })[];
  };
  systemd: { units: Unit[] };
  passwd?: { users: { name: string; sshAuthorizedKeys: string[] }[] };
  kernelArguments?: { shouldExist: string[] };
}

/** The account that Flatcar and Fedora CoreOS bring. */
export const sshUser = 'core';
export const machineHeader = 'Machine';

const version = '3.2.0';
const versionWithKernelArguments = '3.3.0';
const dataPrefix = 'data:text/plain;base64,';

export function dataURL(contents: string | Buffer): string {
  return dataPrefix + Buffer.from(contents).toString('base64');
}

/** The content of a URL that we wrote. */
export function fromDataURL(url: string): Buffer {
  return Buffer.from(url.slice(dataPrefix.length), 'base64');
}

export function ignitionPayload(config: NodeConfig): string {
  const { directories, files, units, sshKeys = [], kernelArguments = [] } = config;
  return JSON.stringify({
    ignition: { version: kernelArguments.length > 0 ? versionWithKernelArguments : version },
    storage: {
      directories: directories.map((path) => ({ path, mode: 0o755 })),
      files: files.map(({ path, contents, compression, mode = 0o644, user, group }) => ({
        path,
        mode,
        user,
        group,
        overwrite: true,
        contents: { source: dataURL(contents), compression },
      })),
    },
    systemd: { units },
    ...(sshKeys.length > 0 && { passwd: { users: [{ name: sshUser, sshAuthorizedKeys: sshKeys }] } }),
    ...(kernelArguments.length > 0 && { kernelArguments: { shouldExist: kernelArguments } }),
  } satisfies Payload);
}

/** The inverse of `ignitionPayload`. Its seal vouches for the text, and a schema would double the server's size. */
export function readPayload(text: string): NodeConfig {
  const { storage, systemd, passwd, kernelArguments } = JSON.parse(text) as Payload;
  return {
    directories: storage.directories.map(({ path }) => path),
    files: storage.files.map(({ path, mode, user, group, contents: { source, compression } }) => ({
      path,
      mode,
      user,
      group,
      compression,
      contents: fromDataURL(source),
    })),
    units: systemd.units,
    sshKeys: passwd?.users[0]?.sshAuthorizedKeys,
    kernelArguments: kernelArguments?.shouldExist,
  };
}

export interface UserDataInput {
  /** The Ignition server's host and port. */
  endpoint: string;
  ca: string;
  token: string;
  /** `<namespace>/<name>` */
  nodePool: string;
  revision: string;
  /** Lets the server tell whose fetch it was. */
  machine?: string;
  proxy?: ProxySettings;
  additionalCAs?: string;
}

/** What a machine boots with: only a pointer, since clouds limit its size. */
export function userData(input: UserDataInput): string {
  const { endpoint, ca, token, nodePool, revision, machine, proxy, additionalCAs } = input;
  // A bundle can be large, so it is here only if there is a proxy to verify with it.
  const authorities = additionalCAs && /^https:/i.test(proxy?.httpsProxy ?? '') ? [ca, additionalCAs] : [ca];
  const httpHeaders = [
    { name: 'Authorization', value: `Bearer ${Buffer.from(token).toString('base64')}` },
    { name: 'NodePool', value: nodePool },
    { name: 'TargetConfigVersionHash', value: revision },
    ...(machine ? [{ name: machineHeader, value: machine }] : []),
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
