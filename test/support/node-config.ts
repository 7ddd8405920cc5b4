// ConfigMaps for pools, and the makers' own checks of what comes of them.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { toYamlDocuments } from '../../src/kube/yaml.ts';
import { readPayload } from '../../src/node-config/ignition.ts';
import { unitFiles } from '../../src/node-config/records.ts';
import { systemProgram } from '../../src/sandbox/linux/run.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';

/** What a shell, systemd, YAML or a here-document would act on. */
export const awkwardText = `$(touch /pwned) \`touch /pwned\` '; touch /pwned; ' "%n" \\\nEND.\n\${HOME} é\n`;
export const sshKey = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBm0N0ZVmRCXgQnSs0sOQPtpzfZ8m2xS2v1wYqzVqXkT';
export const systemdAnalyze = systemProgram('systemd-analyze');

export function file(path: string, text: string, more: object = {}): object {
  return { path, contents: { source: `data:,${encodeURIComponent(text)}` }, ...more };
}

export function oneshot(name: string, command: string): object {
  const contents = `[Service]\nType=oneshot\nExecStart=${command}\n[Install]\nWantedBy=multi-user.target\n`;
  return { name, enabled: true, contents };
}

export function machineConfig({ name = '50-test', files = [], units = [], ...spec }): object {
  const config = { ignition: { version: '3.2.0' }, storage: { files }, systemd: { units } };
  return document('MachineConfig', name, { config, ...spec });
}

export function kubeletConfig(settings: object): object {
  return document('KubeletConfig', 'kubelet', { kubeletConfig: settings });
}

function document(kind: string, name: string, spec: object): object {
  return { apiVersion: 'machineconfiguration.openshift.io/v1', kind, metadata: { name }, spec };
}

export function configMapOf(name: string, documents: object[] | string, metadata: object = {}) {
  const config = typeof documents === 'string' ? documents : toYamlDocuments(documents);
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace: 'clusters', ...metadata },
    data: { config },
  };
}

function complaints(program: string, args: string[], input?: string): string {
  const { status, stdout, stderr } = spawnSync(program, args, { input, encoding: 'utf8', timeout: 30_000 });
  return `${stdout}${stderr}${status === 0 ? '' : `exit ${status}`}`;
}

/** Neither may so much as warn. */
export async function expectValidPayload(payload: string): Promise<void> {
  const tools = await ensureTools({ cache: cacheFolder(), set: 'validators' });
  expect(complaints(tools.path('ignition-validate'), ['-'], payload)).toBe('');

  const { files, units } = readPayload(payload);
  const root = mkdtempSync(join(tmpdir(), 'node-root-'));
  const kubelet = /\/opt\/hypershift\/kubernetes\/[\d.]+\/kubelet/.exec(payload)[0];
  // systemd looks only for the presence of what the host brings, or downloads.
  const ofHost = [
    ...['/bin/sh', '/bin/cp', '/bin/rm', '/usr/bin/containerd', kubelet].map((path) => ({
      path,
      contents: '',
      mode: 0o755,
    })),
    {
      path: '/lib/systemd/system/containerd.service',
      contents: '[Service]\nExecStart=/usr/bin/containerd\n',
    },
  ];
  try {
    for (const name of ['basic', 'multi-user', 'network-online', 'shutdown', 'sysinit'])
      cpSync(`/lib/systemd/system/${name}.target`, join(root, `lib/systemd/system/${name}.target`));
    for (const { path, contents, mode } of [...ofHost, ...files, ...unitFiles(units)]) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), contents, { mode: mode ?? 0o644 });
    }
    const names = units.filter(({ mask }) => !mask).map(({ name }) => name);
    expect(complaints(systemdAnalyze, ['verify', `--root=${root}`, '--man=no', ...names])).toBe('');
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
