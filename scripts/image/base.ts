import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { Parser } from 'tar';
import * as z from 'zod';
import { parseJson } from '../../src/kube/json.ts';
import { type Content, mediaTypes } from '../../src/oci/image.ts';
import { pullImage } from '../../src/oci/pull.ts';
import { parseReference } from '../../src/oci/reference.ts';
import { Registries } from '../../src/oci/registries.ts';

const configSchema = z.looseObject({
  architecture: z.string(),
  config: z
    .looseObject({ Env: z.array(z.string()).nullish(), Labels: z.record(z.string(), z.string()).nullish() })
    .optional(),
  rootfs: z.object({ type: z.string(), diff_ids: z.array(z.string()) }),
  history: z.array(z.unknown()).optional(),
});

export interface Base {
  config: z.output<typeof configSchema>;
  layers: Content[];
  /** The path of Node.js in it. */
  node: string;
}

/** The image for each architecture, from a registry. */
export async function pullBases(
  registries: Registries,
  name: string,
  wanted: string[],
  signal: AbortSignal,
): Promise<Base[]> {
  const image = await pullImage(registries, parseReference(name), signal);
  const found = await Promise.all(
    (image.members ?? [image]).map(async ({ blobs: [config, ...layers] }) => ({
      config: configSchema.safeParse(config && parseJson(await text(Readable.from(config.open())))).data,
      layers,
    })),
  );
  const bases: Base[] = [];
  for (const architecture of wanted) {
    const { config, layers = [] } =
      found.find((each) => each.config?.architecture === architecture && each.config.os === 'linux') ?? {};
    if (!config) throw new Error(`it has no image for linux/${architecture}. Choose another, or set ARCH`);
    bases.push({ config, layers: layers.map(asOci), node: await findNode(layers, searchPathOf(config)) });
  }
  return bases;
}

export function searchPathOf({ config }: Base['config']): string[] {
  const path = config?.Env?.find((each) => each.startsWith('PATH='))?.slice('PATH='.length);
  return (path ?? '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin').split(':');
}

/** The bytes are the same, and some registries refuse a manifest that mixes the two families of types. */
function asOci(layer: Content): Content {
  return layer.mediaType === 'application/vnd.docker.image.rootfs.diff.tar.gzip'
    ? { ...layer, mediaType: `${mediaTypes.layer}+gzip` }
    : layer;
}

/** Distroless images keep it off the PATH. */
async function findNode(layers: Content[], searchPath: string[]): Promise<string> {
  const places = [...searchPath, '/nodejs/bin'].map((folder) => posix.join(folder, 'node'));
  for (const layer of layers.toReversed()) {
    if (layer.mediaType.endsWith('zstd')) throw new Error('it has a zstd layer. Push it with gzip');
    const paths = new Set<string>();
    const parser = new Parser({
      onReadEntry: (entry) => {
        paths.add(posix.join('/', entry.path));
        entry.resume();
      },
    });
    // The parser is not a stream that `pipeline` can wait for. It works as it is written to.
    for await (const chunk of layer.open()) parser.write(Buffer.from(chunk));
    parser.end();
    const node = places.find((each) => paths.has(each));
    if (node) return node;
  }
  throw new Error(`it has no node on its PATH (${searchPath.join(':')})`);
}
