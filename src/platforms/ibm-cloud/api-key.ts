import type { Reference } from '../../control-plane/inputs.ts';
import type { PlatformSpec } from '../platform.ts';

export const apiKey = { role: 'ibmcloud-credentials', key: 'ibmcloud_api_key' };

export function apiKeyReference({ platform }: PlatformSpec): Reference {
  const { role, key } = apiKey;
  return {
    role,
    path: 'spec.platform.ibmcloud.credentials',
    kind: 'Secret',
    name: platform.ibmcloud?.credentials?.name,
    keys: [key],
    trimmed: true,
    problem: (values) =>
      /^[\w-]+$/.test(values[key] ?? '')
        ? undefined
        : `must hold an API key alone in "${key}". In the JSON that IBM Cloud saves, that is the field "apikey".`,
  };
}
