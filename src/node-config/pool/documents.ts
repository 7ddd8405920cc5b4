// One ConfigMap's documents, each checked and turned into its share of a node config.
import * as z from 'zod';
import { isSource, notAPrefix } from '../../api/image-validation.ts';
import { messageOf } from '../../kube/errors.ts';
import { isRecord, sizeOf, withoutNulls } from '../../kube/json.ts';
import { yamlDocuments, type YamlDocument } from '../../kube/yaml.ts';
import { isRepositoryPrefix } from '../../oci/reference.ts';
import type { NodeConfig } from '../ignition.ts';
import { unmirroredSources } from '../registry-mirrors.ts';
import { idleKubeletFields, kubeletConfigSpec } from './kubelet-config.ts';
import { idleMachineFields, machineConfigSpec } from './machine-config.ts';
import { isUnset } from './schema.ts';

export interface Source {
  /** Such as `ConfigMap clusters/tuning`. */
  origin: string;
  text: string;
}

export interface Mirror {
  source: string;
  mirrors: string[];
}

export interface Share {
  name: string;
  /** The ConfigMap and the line of a field. */
  locate: (...path: PropertyKey[]) => string;
  machine?: Partial<NodeConfig>;
  kubelet?: object;
  mirrors?: Mirror[];
  /** What is accepted but has no effect. */
  idle: string[];
}

export class ConfigError extends Error {}

export const maxConfigBytes = 512 * 1024;
const maxTokens = 100_000;

type Document = Pick<Share, 'locate'> & { spec: unknown };
type Reader = (document: Document) => Omit<Share, 'name' | 'locate'>;

const mirrorList = z.array(
  z.strictObject({
    source: z.string().refine(isSource, notAPrefix),
    mirrors: z.array(z.string().refine(isRepositoryPrefix, notAPrefix)).default([]),
    mirrorSourcePolicy: z.enum(['AllowContactingSource', 'NeverContactSource']).optional(),
  }),
);

function mirrorsIn(field: string): Reader {
  return (document) => {
    const entries = parse(z.strictObject({ [field]: mirrorList.default([]) }), document)[field] ?? [];
    const at = (...path: PropertyKey[]): string => document.locate('spec', field, ...path);
    return {
      mirrors: entries.map(({ source, mirrors }) => ({ source, mirrors })),
      idle: [
        ...unmirroredSources(entries).map(
          (index) =>
            `${at(index)} (nodes can use only a mirror whose path ends with the source's, and no wildcard)`,
        ),
        ...entries.flatMap((each, index) =>
          each.mirrorSourcePolicy === 'NeverContactSource' ? at(index, 'mirrorSourcePolicy') : [],
        ),
      ],
    };
  };
}

const machineConfig: Reader = (document) => {
  const { config, kernelArguments = [] } = parse(machineConfigSpec, document);
  return {
    machine: {
      files: config?.storage?.files,
      units: config?.systemd?.units,
      sshKeys: config?.passwd?.users?.flatMap(({ sshAuthorizedKeys }) => sshAuthorizedKeys),
      kernelArguments: kernelArguments.flat(),
    },
    idle: idleFields(document, idleMachineFields),
  };
};

const notApplied: Reader = ({ locate }) => ({ idle: [locate('kind')] });

const readers = new Map<unknown, Reader>(
  Object.entries<Reader>({
    MachineConfig: machineConfig,
    KubeletConfig: (document) => ({
      kubelet: parse(kubeletConfigSpec, document),
      idle: idleFields(document, idleKubeletFields),
    }),
    ImageContentSourcePolicy: mirrorsIn('repositoryDigestMirrors'),
    ImageDigestMirrorSet: mirrorsIn('imageDigestMirrors'),
    ImageTagMirrorSet: mirrorsIn('imageTagMirrors'),
    ContainerRuntimeConfig: notApplied,
    ClusterImagePolicy: notApplied,
  }),
);

const envelope = z.strictObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({ name: z.string().optional() }).optional(),
  spec: z.looseObject({}),
  status: z.unknown().optional(),
});

function idleFields({ spec, locate }: Document, names: string[]): string[] {
  const fields = isRecord(spec) ? spec : {};
  return names
    .filter((name) => !isUnset(fields[name]) && fields[name] !== 'default')
    .map((name) => locate('spec', name));
}

/** The error never quotes a value, which may be a password. */
function parse<T>(schema: z.ZodType<T>, { spec, locate }: Document, within: PropertyKey[] = ['spec']): T {
  const result = schema.safeParse(spec, { error: wording });
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt field is the cause of the missing one.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const unknownKey = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  throw new ConfigError(`${locate(...within, ...(issue?.path ?? []), ...unknownKey)} ${issue?.message}`);
}

const typeNames: Record<string, string> = {
  string: 'text. Put it in quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
};

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') return 'is not a known field';
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.filter(Boolean).join(', ')}`;
  if (issue.code === 'too_big')
    return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' long' : ''}`;
  if (issue.code === 'too_small') return `must be at least ${issue.minimum}`;
  if (issue.code !== 'invalid_type') return undefined;
  return issue.input === undefined
    ? 'is missing'
    : `must be ${typeNames[issue.expected] ?? 'a map of fields'}`;
}

function shareOf({ value, lineOf }: YamlDocument, origin: string): Share {
  const locate = (...path: PropertyKey[]): string => {
    const field = path.map((step) =>
      typeof step === 'number' ? `[${step}]` : `.${String(step).slice(0, 80)}`,
    );
    return `${origin}, line ${lineOf(path)}: ${field.join('').slice(1) || 'the document'}`;
  };
  if (sizeOf(value, maxConfigBytes) > maxConfigBytes) throw new ConfigError(`${locate()} expands too far`);
  const reader = readers.get(isRecord(value) ? value['kind'] : undefined);
  if (!reader) throw new ConfigError(`${locate('kind')} must be one of ${[...readers.keys()].join(', ')}`);
  const { metadata, spec } = parse(envelope, { spec: withoutNulls(value), locate }, []);
  return { name: metadata?.name ?? '', locate, ...reader({ spec, locate }) };
}

/** Throws a ConfigError. */
export function sharesOf({ origin, text }: Source): Share[] {
  try {
    return Array.from(yamlDocuments(text, maxTokens), (document) => shareOf(document, origin));
  } catch (error) {
    throw error instanceof ConfigError ? error : new ConfigError(`${origin}: ${messageOf(error)}`);
  }
}
