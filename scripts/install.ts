// `make install`: applies a profile of config/install with kubectl's Kustomize, and with the image filled in.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import * as z from 'zod';
import { blameFlag } from '../src/cli/blame-flag.ts';
import { ownCrds } from '../src/cli/install/installed.ts';
import { isSandbox } from '../src/cli/install/preflight.ts';
import { withManagement } from '../src/cli/management-cluster.ts';
import { printError } from '../src/cli/terminal.ts';
import { messageOf } from '../src/kube/errors.ts';
import { parseReference } from '../src/oci/reference.ts';
import { defaultOwnRepository } from '../src/release/own-image.ts';
import { kustomization } from './generated/kustomize.ts';

const profiles = ['production', 'development'];

async function install(profile: string, given: string | undefined): Promise<void> {
  if (!profiles.includes(profile))
    throw new Error(`PROFILE must be ${profiles.join(' or ')}, not "${profile}"`);
  const image = given ?? (await sandboxImage());
  await blameFlag('IMAGE', () => parseReference(image));
  // It refuses another HyperShift's CRDs, which a forced apply would take over.
  await withManagement({}, (management) => ownCrds(management, 'install'));
  const overlay = mkdtempSync(join(tmpdir(), 'hypershift-'));
  try {
    const base = relative(realpathSync(overlay), resolve('config/install', profile));
    writeFileSync(
      join(overlay, 'kustomization.yaml'),
      kustomization({ resources: [base], images: [imageEntry(image)] }),
    );
    const { status, error } = spawnSync(
      'kubectl',
      ['apply', '--server-side', '--force-conflicts', '--field-manager=hypershift-cli', '-k', overlay],
      { stdio: 'inherit' },
    );
    if (error) throw new Error(`cannot run kubectl: ${error.message}`);
    process.exitCode = status ?? 1;
  } finally {
    rmSync(overlay, { recursive: true });
  }
}

function imageEntry(image: string): object {
  const { tag, digest, registry, repository } = parseReference(image);
  return {
    name: defaultOwnRepository,
    newName: `${registry}/${repository}`,
    ...(digest ? { digest } : { newTag: tag }),
  };
}

async function sandboxImage(): Promise<string> {
  if (!(await withManagement({}, isSandbox)))
    throw new Error('outside the sandbox, give the image: make install IMAGE=REGISTRY/hypershift:TAG');
  const version = execFileSync(
    process.execPath,
    ['bin/hypershift', 'version', '--client-only', '--output=json'],
    { encoding: 'utf8' },
  );
  return z.object({ image: z.string() }).parse(JSON.parse(version)).image;
}

await install(process.env.PROFILE || 'production', process.env.IMAGE || undefined).catch((error: unknown) => {
  printError(messageOf(error));
  process.exitCode = 1;
});
