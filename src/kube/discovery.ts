// Asks an API server where it serves a kind.
import * as z from 'zod';
import type { Client } from './client.ts';
import { tolerating } from './errors.ts';
import { parseJson } from './json.ts';
import type { Resource } from './resources.ts';

const apiGroup = z.object({ versions: z.array(z.object({ groupVersion: z.string() })) });
const apiResources = z.object({
  resources: z.array(z.object({ name: z.string(), kind: z.string(), namespaced: z.boolean() })),
});

/** Empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

/** Each as an apiVersion, the preferred one first. */
export async function servedVersions(client: Client, group: string, signal: AbortSignal): Promise<string[]> {
  if (group === '') return ['v1'];
  const found = await discover(client, `/apis/${group}`, apiGroup, signal);
  return found?.versions.map(({ groupVersion }) => groupVersion) ?? [];
}

export async function servedResources(
  client: Client,
  apiVersion: string,
  signal: AbortSignal,
): Promise<Resource[]> {
  const path = `/${groupOf(apiVersion) ? 'apis' : 'api'}/${apiVersion}`;
  const { resources = [] } = (await discover(client, path, apiResources, signal)) ?? {};
  return resources
    .filter(({ name }) => !name.includes('/'))
    .map(({ name, kind, namespaced }) => ({ apiVersion, kind, plural: name, namespaced }));
}

async function discover<T>(
  client: Client,
  path: string,
  schema: z.ZodType<T>,
  signal: AbortSignal,
): Promise<T | undefined> {
  const text = await tolerating(404, client.request({ path, signal }));
  if (text === undefined) return undefined;
  const { data } = schema.safeParse(parseJson(text));
  if (data === undefined) throw new Error(`the reply to ${path} is not a discovery document`);
  return data;
}
