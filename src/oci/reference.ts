export interface Reference {
  /** A host, with its port if it has one. */
  registry: string;
  repository: string;
  tag?: string;
  digest?: string;
}

const hostPattern = /^(?:[a-z\d](?:[a-z\d.-]*[a-z\d])?|\[[\da-f:]+\])(?::\d{1,5})?$/i;
const componentPattern = /^[a-z\d]+(?:(?:\.|__?|-+)[a-z\d]+)*$/;
const tagPattern = /^\w[\w.-]{0,127}$/;
export const digestPattern = /^sha256:[\da-f]{64}$/;

/** Reads an image's name as container runtimes do: `busybox` is `docker.io/library/busybox:latest`. */
export function parseReference(text: string): Reference {
  const refuse = (cause: string): never => {
    throw new Error(`${JSON.stringify(text)} is not an image name: ${cause}`);
  };
  const [tagged, digest] = splitAt(text, text.indexOf('@'));
  const colon = tagged.lastIndexOf(':');
  const [name, tag] = splitAt(tagged, colon > tagged.lastIndexOf('/') ? colon : -1);
  const [first, rest] = splitAt(name, name.indexOf('/'));
  const hasHost = rest !== undefined && isHost(first);
  const registry = hasHost && first !== 'index.docker.io' ? first : 'docker.io';
  const path = hasHost ? rest : name;

  if (name.length > 255) refuse('it is longer than 255 characters');
  if (!hostPattern.test(registry)) refuse('its registry must be a host with an optional port');
  if (!path.split('/').every((component) => componentPattern.test(component))) {
    refuse('its path must be lower-case letters and digits, separated by / . _ or -');
  }
  if (tag !== undefined && !tagPattern.test(tag)) {
    refuse('its tag must be 1 to 128 letters, digits, _ . or -, and not start with . or -');
  }
  if (digest !== undefined && !digestPattern.test(digest))
    refuse('its digest must be sha256: and 64 hex digits');

  const repository = registry === 'docker.io' && !path.includes('/') ? `library/${path}` : path;
  if (digest === undefined) return { registry, repository, tag: tag ?? 'latest' };
  return { registry, repository, ...(tag && { tag }), digest };
}

/** Undefined for what is not an image name. */
export function tryReference(text: string): Reference | undefined {
  try {
    return parseReference(text);
  } catch {
    return undefined;
  }
}

/** Whether a text is a registry's host, with or without the start of a repository's path. */
export function isRepositoryPrefix(text: string): boolean {
  const [host = '', ...path] = text.split('/');
  return isHost(host) && hostPattern.test(host) && path.every((part) => componentPattern.test(part));
}

function isHost(firstPart: string): boolean {
  return firstPart === 'localhost' || /[.:A-Z]/.test(firstPart);
}

export function formatReference({ registry, repository, tag, digest }: Reference): string {
  return `${registry}/${repository}${tag ? `:${tag}` : ''}${digest ? `@${digest}` : ''}`;
}

function splitAt(text: string, index: number): [string, string | undefined] {
  return index < 0 ? [text, undefined] : [text.slice(0, index), text.slice(index + 1)];
}
