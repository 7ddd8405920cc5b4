import { X509Certificate } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../kube/errors.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { keychainOf } from '../../oci/credentials.ts';
import { RegistryError } from '../../oci/http.ts';
import { Registries } from '../../oci/registries.ts';
import { parseRegistryOverrides } from '../../release/image-rewriting.ts';
import { pullRelease, type Access } from '../../release/release-reader.ts';
import { findRelease, releaseNameProblem, type Release } from '../../release/releases.ts';
import { blameFlag } from '../blame-flag.ts';
import { readPullSecret } from '../create/pull-secret-file.ts';
import { interruptSignal } from '../interrupt.ts';

export interface AccessFlags {
  pullSecret?: string;
  caFile?: string;
  insecure?: boolean;
  registryOverrides?: string[];
}

export async function accessFrom(flags: AccessFlags): Promise<Access> {
  const { env } = process;
  const { caFile, insecure } = flags;
  const pullSecret = await (flags.pullSecret === undefined
    ? readTextFile(join(env.DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json')).catch(
        () => undefined,
      )
    : readPullSecret(flags.pullSecret));
  const ca = caFile === undefined ? undefined : await blameFlag('--ca-file', () => readCertificates(caFile));
  const registryOverrides = await blameFlag('--registry-overrides', () =>
    parseRegistryOverrides(flags.registryOverrides?.join(',') ?? ''),
  );
  return {
    registries: new Registries({ keychain: keychainOf(pullSecret), ca, insecure, env }),
    locations: { registryOverrides },
    signal: interruptSignal(),
  };
}

// TLS would skip a damaged certificate in silence, and then blame the registry.
async function readCertificates(file: string): Promise<string> {
  const text = await readTextFile(file);
  const blocks = text.split('-----BEGIN CERTIFICATE-----').slice(1);
  if (blocks.length === 0) throw new Error(`${file} holds no PEM certificate`);
  const certificates = blocks.map((block, index) => {
    try {
      return new X509Certificate(Buffer.from(block.split('-----')[0] ?? '', 'base64')).toString();
    } catch (cause) {
      throw new Error(`certificate ${index + 1} in ${file} is damaged`, { cause });
    }
  });
  return certificates.join('');
}

export async function loadRelease(name: string, access: Access): Promise<Release> {
  const problem = releaseNameProblem(name);
  if (problem) throw new Error(problem);
  try {
    return findRelease(name) ?? (await pullRelease(name, access));
  } catch (cause) {
    const verb = cause instanceof RegistryError ? 'read' : 'use';
    throw new Error(`cannot ${verb} ${name}: ${messageOf(cause)}`, { cause });
  }
}

/** The images by component, but for those that `--without` names. */
export function imagesWithout({ name, images }: Release, without: string[] = []): Record<string, string> {
  const absent = without.find((component) => !Object.hasOwn(images, component));
  if (absent !== undefined) throw new Error(`--without: ${name} has no component ${absent}`);
  return Object.fromEntries(Object.entries(images).filter(([component]) => !without.includes(component)));
}
