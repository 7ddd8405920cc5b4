// The two settings that the CRD stores unchecked. They are strict, so that a mistyped key is refused and not dropped.
import * as z from 'zod';

function requirements<const T extends string>(...operators: T[]) {
  const requirement = z
    .strictObject({
      key: z.string().min(1),
      operator: z.enum(operators),
      values: z.array(z.string()).optional(),
    })
    .refine(
      ({ operator, values = [] }) =>
        operator.endsWith('Exist') || operator === 'Exists' ? values.length === 0 : values.length > 0,
      'needs values, except with Exists and DoesNotExist, which take none',
    );
  return z.array(requirement).optional();
}

const setOperators = ['In', 'NotIn', 'Exists', 'DoesNotExist'] as const;
const weight = z.int().min(1).max(100);

const nodeTerm = z.strictObject({
  matchExpressions: requirements(...setOperators, 'Gt', 'Lt'),
  matchFields: requirements('In', 'NotIn'),
});

// Anti-affinity binds both sides, so such a term could keep other clusters' pods off a node.
const ownNamespaceOnly = z
  .never('may not be set: a term applies only to the pods of this cluster')
  .optional();

const podTerm = z.strictObject({
  topologyKey: z.string().min(1),
  labelSelector: z
    .strictObject({
      matchLabels: z.record(z.string(), z.string()).optional(),
      matchExpressions: requirements(...setOperators),
    })
    .optional(),
  matchLabelKeys: z.array(z.string()).optional(),
  mismatchLabelKeys: z.array(z.string()).optional(),
  namespaces: ownNamespaceOnly,
  namespaceSelector: ownNamespaceOnly,
});

const podRules = z
  .strictObject({
    requiredDuringSchedulingIgnoredDuringExecution: z.array(podTerm),
    preferredDuringSchedulingIgnoredDuringExecution: z.array(
      z.strictObject({ weight, podAffinityTerm: podTerm }),
    ),
  })
  .partial();

export const affinitySchema = z
  .strictObject({
    nodeAffinity: z
      .strictObject({
        requiredDuringSchedulingIgnoredDuringExecution: z.strictObject({
          nodeSelectorTerms: z.array(nodeTerm).min(1),
        }),
        preferredDuringSchedulingIgnoredDuringExecution: z.array(
          z.strictObject({ weight, preference: nodeTerm }),
        ),
      })
      .partial(),
    podAffinity: podRules,
    podAntiAffinity: podRules,
  })
  .partial();

const restricted = 'control-plane pods must meet the restricted Pod Security Standard';
const id = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);

const profile = z
  .strictObject({
    type: z.enum(['RuntimeDefault', 'Localhost'], `must be RuntimeDefault or Localhost: ${restricted}`),
    localhostProfile: z.string().min(1).optional(),
  })
  .refine(
    ({ type, localhostProfile }) => (type === 'Localhost') === (localhostProfile !== undefined),
    'needs localhostProfile with the type Localhost, and only then',
  );

const safeSysctls = [
  'kernel.shm_rmid_forced',
  'net.ipv4.ip_local_port_range',
  'net.ipv4.ip_local_reserved_ports',
  'net.ipv4.ip_unprivileged_port_start',
  'net.ipv4.ping_group_range',
  'net.ipv4.tcp_fin_timeout',
  'net.ipv4.tcp_keepalive_intvl',
  'net.ipv4.tcp_keepalive_probes',
  'net.ipv4.tcp_keepalive_time',
  'net.ipv4.tcp_syncookies',
] as const;

/** Admission would refuse the rest too, but only after a StatefulSet had deleted the pod that it replaces. */
export const securityContextSchema = z
  .strictObject({
    runAsNonRoot: z.literal(true, `must be true: ${restricted}`),
    runAsUser: id.refine((user) => user !== 0, `must not be 0: ${restricted}`),
    runAsGroup: id,
    fsGroup: id,
    fsGroupChangePolicy: z.enum(['Always', 'OnRootMismatch']),
    supplementalGroups: z.array(id),
    supplementalGroupsPolicy: z.enum(['Merge', 'Strict']),
    seccompProfile: profile,
    appArmorProfile: profile,
    seLinuxOptions: z
      .strictObject({
        level: z.string(),
        type: z.enum(['container_t', 'container_init_t', 'container_kvm_t']),
      })
      .partial(),
    seLinuxChangePolicy: z.enum(['Recursive', 'MountOption']),
    sysctls: z.array(z.strictObject({ name: z.enum(safeSysctls), value: z.string() })),
  })
  .partial();
