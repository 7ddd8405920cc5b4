// The images that YAML manifests name. They are found by line, since parsing a network's manifests at every
// reconciliation would be slow. `tidyManifests` puts each on a line of its own.
import { isRecord } from '../kube/json.ts';
import { parseYamlDocuments, toYamlDocuments } from '../kube/yaml.ts';
import { tryReference } from '../oci/reference.ts';

const imageLine = /^( *(?:- )*image: )"?([^\s"]+)"?$/gm;

/** Throws unless every document is a Kubernetes object. */
export function tidyManifests(text: string): string {
  const documents = parseYamlDocuments(text);
  if (documents.length === 0) throw new Error('there is no object');
  const odd = documents.findIndex((each) => !isRecord(each) || !each.apiVersion || !each.kind);
  if (odd >= 0) throw new Error(`document ${odd + 1} has no apiVersion or kind`);
  return toYamlDocuments(documents);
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
