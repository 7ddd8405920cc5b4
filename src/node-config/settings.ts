// What a cluster's settings ask of its nodes. All of it is in files of its own, so a node without settings has none.
import { proxyEnvironment, type ProxySettings } from '../api/proxy.ts';
import type { TlsSettings } from '../api/tls-profile.ts';
import { goFips } from '../kube/fips.ts';
import { installUnit } from './downloads.ts';
import type { NodeConfig, NodeFile } from './ignition.ts';
import { kubeletDropIn } from './kubelet.ts';
import { environmentFile, ownFolder, trustScript, unitDropIns, unitFolder } from './paths.ts';

export interface NodeSettings {
  tls?: TlsSettings;
  fips?: boolean;
  featureGates?: Record<string, boolean>;
  proxy?: ProxySettings;
  /** PEM. */
  additionalCAs?: string;
  sshKeys?: string[];
}

/** Where OpenShift puts it, and where Fedora CoreOS adds it to the whole system's trust. */
const anchors = '/etc/pki/ca-trust/source/anchors/openshift-config-user-ca-bundle.crt';
const fullBundle = `${ownFolder}/ca-bundle.crt`;
const trustUnit = 'hypershift-trust.service';

/** The services that call out. */
const clients = ['containerd.service', 'kubelet.service', installUnit];

// Each distribution has its own command for adding an authority, and some have none.
const joinBundles = `#!/bin/sh
set -eu
for bundle in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem ${anchors}; do
  if [ -e "$bundle" ]; then cat "$bundle"; echo; fi
done >${fullBundle}
`;

const joinBundlesUnit = `[Unit]
Description=Join the cluster's certificate authorities to the system's
Before=${clients.join(' ')}

[Service]
Type=oneshot
ExecStart=${trustScript}

[Install]
WantedBy=multi-user.target
`;

export function kubeletSettings({ tls, featureGates }: NodeSettings): object {
  return { tlsMinVersion: tls?.minVersion, tlsCipherSuites: tls?.cipherSuites, featureGates };
}

function kubeletDropIns(settings: NodeSettings): NodeFile[] {
  const isNeeded = settings.tls ?? settings.featureGates;
  return isNeeded ? [kubeletDropIn('20-cluster-settings', kubeletSettings(settings))] : [];
}

function trustFiles({ additionalCAs }: NodeSettings): NodeFile[] {
  if (!additionalCAs) return [];
  return [
    { path: anchors, contents: additionalCAs },
    { path: trustScript, contents: joinBundles, mode: 0o755 },
    // No variable tells curl how to verify a proxy.
    { path: `${ownFolder}/.curlrc`, contents: `proxy-cacert = ${fullBundle}\n` },
  ];
}

function environmentFiles({ proxy, additionalCAs }: NodeSettings): NodeFile[] {
  const lines = Object.entries({
    ...(proxy && proxyEnvironment(proxy)),
    ...(additionalCAs && { SSL_CERT_FILE: fullBundle, CURL_HOME: ownFolder }),
  }).map(([name, value]) => `${name}=${value}\n`);
  if (lines.length === 0) return [];
  return [
    // Not in the units themselves, whose settings every user can read: a proxy's URL may hold a password.
    { path: environmentFile, contents: lines.join(''), mode: 0o600 },
    ...clients.map((unit) => ({
      path: `${unitFolder}/${unit}.d/${unitDropIns.environment}`,
      contents: `[Service]\nEnvironmentFile=${environmentFile}\n`,
    })),
  ];
}

function fipsFiles({ fips }: NodeSettings): NodeFile[] {
  const contents = `[Service]\nEnvironment=${goFips.name}=${goFips.value}\n`;
  return (fips ? ['containerd', 'kubelet'] : []).map((unit) => ({
    path: `${unitFolder}/${unit}.service.d/20-fips.conf`,
    contents,
  }));
}

export function clusterSettings(settings: NodeSettings = {}): NodeConfig {
  return {
    directories: [],
    sshKeys: settings.sshKeys,
    kernelArguments: settings.fips ? ['fips=1'] : [],
    files: [kubeletDropIns, trustFiles, environmentFiles, fipsFiles].flatMap((files) => files(settings)),
    units: settings.additionalCAs ? [{ name: trustUnit, enabled: true, contents: joinBundlesUnit }] : [],
  };
}
