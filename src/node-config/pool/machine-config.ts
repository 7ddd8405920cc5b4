// The part of a MachineConfig that can be both booted with and changed in place.
import { gunzipSync } from 'node:zlib';
import * as z from 'zod';
import { isSshKey } from '../../api/ssh-keys.ts';
import { sshUser, type Account, type NodeFile, type Unit } from '../ignition.ts';
import { isOwnUnit, ownDropIns, pathProblem } from './paths.ts';
import { checked, unsupported } from './schema.ts';

const maxUnpackedBytes = 4 << 20;
/** Of the parser that Ignition uses. */
const maxUnitLine = 2047;
const unitName =
  /^[\w:@\\][\w:.@\\-]*\.(service|socket|device|mount|automount|swap|target|path|timer|slice|scope)$/;

/** RFC 2397. Undefined if it is malformed. */
function decodeDataURL(url: string): Buffer | undefined {
  const [, type, data] = /^data:([^,]*),(.*)$/s.exec(url.trim()) ?? [];
  if (data === undefined || /%(?![\da-f]{2})/i.test(data)) return undefined;
  const unescaped = Buffer.from(data)
    .toString('latin1')
    .replaceAll(/%(..)/g, (_, hex: string) => String.fromCodePoint(Number.parseInt(hex, 16)));
  if (!type?.endsWith(';base64')) return Buffer.from(unescaped, 'latin1');
  const compact = unescaped.replaceAll(/\s/g, '');
  const isWhole = /^[A-Za-z0-9+/]*={0,2}$/.test(compact) && compact.length % 4 === 0;
  return isWhole ? Buffer.from(compact, 'base64') : undefined;
}

function isGzip(bytes: Buffer): boolean {
  try {
    gunzipSync(bytes, { maxOutputLength: maxUnpackedBytes });
    return true;
  } catch {
    return false;
  }
}

const source = z.string().transform((url, context) => {
  const bytes = url === '' ? Buffer.alloc(0) : decodeDataURL(url);
  if (bytes) return bytes;
  const fault = url.startsWith('data:') ? 'has bad base64 or a stray "%"' : 'must be a data: URL';
  context.addIssue({ code: 'custom', message: `${fault}, as in data:,text or data:;base64,dGV4dA==` });
  return z.NEVER;
});

const contents = z
  .strictObject({
    source,
    compression: z.enum(['', 'gzip']).optional(),
    // The content is in the config itself, so a hash adds nothing.
    verification: z.unknown().optional(),
    httpHeaders: unsupported(),
    inline: unsupported('It belongs to Butane. Give a data: URL in source'),
  })
  .refine((each) => !each.compression || isGzip(each.source), {
    path: ['source'],
    error: 'is not gzip, or unpacks to more than 4 MiB',
  });

const account = z
  .strictObject({
    id: z.int().min(0).optional(),
    name: z
      .string()
      .regex(/^[a-z_][\w.-]*$/i, 'is not the name of an account')
      .optional(),
  })
  .refine(({ id, name }) => id === undefined || name === undefined, 'takes an id or a name, not both')
  .transform(({ id, name }): Account | undefined =>
    name ? { name } : id === undefined ? undefined : { id },
  );

const file = z
  .strictObject({
    path: z.string().max(1024).pipe(checked(pathProblem)),
    mode: z.int().min(0).max(0o777, 'must be at most 0777. In decimal, 0644 is 420').optional(),
    overwrite: z.literal(true, 'must be true: a file is always written whole').optional(),
    filesystem: z.literal('root').optional(),
    contents,
    user: account.optional(),
    group: account.optional(),
    append: unsupported('Give the whole file'),
  })
  .transform(({ path, mode = 0o644, contents: given, user, group }): NodeFile => ({
    path,
    mode,
    user,
    group,
    contents: given.source,
    compression: given.compression || undefined,
  }));

function unitProblem(text: string): string | undefined {
  let [inSection, continued] = [false, false];
  for (const [index, raw] of text.split('\n').entries()) {
    const line = raw.trim();
    const where = `line ${index + 1} of the unit`;
    if (Buffer.byteLength(raw) > maxUnitLine) return `${where} is longer than ${maxUnitLine} bytes`;
    // Unlike systemd, Ignition takes a comment, or a space after the backslash, for the end of a value.
    if (!continued && /^[#;]/.test(line)) continue;
    if (!continued && /^\[[^\]]+\]$/.test(line)) inSection = true;
    else if (!continued && line !== '' && !(inSection && /^[\w-]+\s*=/.test(line)))
      return `${where} is neither a [Section] nor a Key=value within one`;
    continued = raw.endsWith('\\');
  }
  return undefined;
}

const unit = z
  .strictObject({
    name: z
      .string()
      .max(255)
      .regex(unitName, 'must be the name of a unit with its type, such as example.service'),
    enabled: z.boolean().optional(),
    mask: z.boolean().optional(),
    contents: checked(unitProblem).optional(),
    dropins: z
      .array(
        z.strictObject({
          name: z
            .string()
            .regex(/^\w[\w.@-]{0,200}\.conf$/, 'must be a file name that ends in .conf')
            .refine((name) => !ownDropIns.includes(name), "is the name of one of HyperShift's own drop-ins"),
          contents: checked(unitProblem),
        }),
      )
      .optional(),
  })
  .refine((each) => !isOwnUnit(each.name) || !(each.contents || each.mask || each.enabled === false), {
    path: ['name'],
    error: "is HyperShift's own unit. Change it with dropins",
  })
  .transform((each): Unit => ({ ...each, contents: each.contents || undefined }));

const user = z.strictObject({
  name: z.literal(sshUser, `must be ${sshUser}, the only user that can be changed`),
  passwordHash: unsupported(),
  sshAuthorizedKeys: z.array(z.string().trim().refine(isSshKey, 'is not an OpenSSH public key')).default([]),
});

const inTmpfiles = 'Describe them in a file under /etc/tmpfiles.d';

const ignition = z.strictObject({
  ignition: z.strictObject({
    version: z.string().regex(/^3\.\d\.0$/, 'must be a version 3 of the Ignition format, such as 3.2.0'),
    config: unsupported(),
    proxy: unsupported(),
    security: unsupported(),
    timeouts: unsupported(),
  }),
  storage: z
    .strictObject({
      files: z.array(file).optional(),
      directories: unsupported(inTmpfiles),
      links: unsupported(inTmpfiles),
      disks: unsupported(),
      filesystems: unsupported(),
      luks: unsupported(),
      raid: unsupported(),
    })
    .optional(),
  systemd: z.strictObject({ units: z.array(unit).optional() }).optional(),
  passwd: z.strictObject({ users: z.array(user).optional(), groups: unsupported() }).optional(),
  networkd: unsupported('Give its units as files'),
  kernelArguments: unsupported('Use spec.kernelArguments'),
});

/** They speak of an OpenShift operating system. */
export const idleMachineFields = [
  'baseOSExtensionsContainerImage',
  'extensions',
  'fips',
  'kernelType',
  'osImageURL',
];

// They pass through GRUB's config, which is a script.
const kernelArgument = z
  .string()
  .regex(/^[\w.,:=/@+ -]*$/, 'may hold only letters, digits and . , : = / @ + _ -')
  .transform((text) => text.split(' ').filter(Boolean));

export const machineConfigSpec = z.strictObject({
  config: ignition.optional(),
  kernelArguments: z.array(kernelArgument).optional(),
  ...Object.fromEntries(idleMachineFields.map((name) => [name, z.unknown().optional()])),
});
