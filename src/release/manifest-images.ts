// The images that YAML manifests name. They are found by line, since parsing a network's manifests at every
// reconciliation would be slow. `tidyManifests` puts each on a line of its own.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isRecord, sizeOf } from '../kube/json.ts';
import { sharedThreadTokens, toYaml, yamlDocuments } from '../kube/yaml.ts';
import { tryReference } from '../oci/reference.ts';

const imageLine = /^( *(?:- )*image: )"?([^\s"]+)"?$/gm;

const maxExpandedBytes = 4 << 20;

/** Throws unless every document is a Kubernetes object. */
export async function tidyManifests(text: string): Promise<string> {
  const documents: string[] = [];
  let room = maxExpandedBytes;
  for (const { value } of yamlDocuments(text, sharedThreadTokens)) {
    if (!isRecord(value) || !value.apiVersion || !value.kind)
      throw new Error(`document ${documents.length + 1} has no apiVersion or kind`);
    // Aliases can make a small file huge.
    const document = sizeOf(value, room) <= room ? toYaml(value) : undefined;
    if (document === undefined || document.length > room)
      throw new Error(`they expand to more than ${maxExpandedBytes >> 20} MiB`);
    room -= document.length;
    documents.push(document);
    // Parsing is slow, and every cluster shares this thread.
    await nextTurn();
  }
  if (documents.length === 0) throw new Error('there is no object');
  return documents.join('---\n');
}

export function imagesIn(manifests: string): string[] {
  const values = [...manifests.matchAll(imageLine)].map(([, , image = '']) => image);
  return [...new Set(values)].filter(isImage);
}

export function replaceImages(manifests: string, replace: (image: string) => string): string {
  return manifests.replaceAll(imageLine, (line, key: string, image: string) => {
    const next = isImage(image) ? replace(image) : image;
    return next === image ? line : `${key}${JSON.stringify(next)}`;
  });
}

// A bare word is likelier a value in a schema or a config than an image on Docker Hub.
function isImage(value: string): boolean {
  return /[/:]/.test(value) && tryReference(value) !== undefined;
}
