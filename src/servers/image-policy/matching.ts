// Which rule is for an image. Portieris compares the name as it was typed. We compare every way to write it, so that
// `busybox` cannot slip past a rule for `docker.io/library/*`, and a pinned image matches what its tag matched.
import type { ImageRule } from '../../api/image-policy-rules.ts';
import { tryReference, type Reference } from '../../oci/reference.ts';

export interface Match {
  rule: ImageRule;
  /** The rule would not match under another tag. */
  byTag: boolean;
}

/** An exact name wins, then the pattern with the most characters besides `*`, then the first. */
export function bestMatch(rules: ImageRule[], image: Reference): Match | undefined {
  const { tag, digest } = image;
  const spellings = spellingsOf(image);
  const [full = ''] = spellings;
  const short = full.startsWith('docker.io/')
    ? spellings.filter((name) => !name.startsWith('docker.io/'))
    : [];
  const anyTag = ['', ':', ...(digest ? [`@${digest}`] : [])];
  const endings = [...anyTag, ...(tag ? [`:${tag}`] : []), ...(tag && digest ? [`:${tag}@${digest}`] : [])];

  let best: (Match & { rank: number }) | undefined;
  for (const rule of rules) {
    const fits = (among: string[]) => (name: string) =>
      among.some((ending) => matches(rule.name, name + ending));
    // `nginx*` is a name on Docker Hub, and not every registry whose name starts so.
    const candidates = /^\*+$|\//.test(rule.name) ? spellings : short;
    const name = candidates.find(fits(endings));
    if (!name) continue;
    const isExact = rule.name !== name && !rule.name.includes('*');
    // What a short name leaves out counts too, or `docker.io/*` would beat `busybox`.
    const rank = isExact ? Infinity : rule.name.replaceAll('*', '').length + full.length - name.length;
    if (!best || rank > best.rank) best = { rule, rank, byTag: !candidates.some(fits(anyTag)) };
  }
  return best && { rule: best.rule, byTag: best.byTag };
}

/** The full name first. */
function spellingsOf({ registry, repository }: Reference): string[] {
  const host = registry
    .toLowerCase()
    .replace(/:443$/, '')
    .replace(/^(registry-1|index)\.docker\.io$/, 'docker.io');
  if (host !== 'docker.io')
    return [...new Set([host, `${host}:443`, registry])].map((each) => `${each}/${repository}`);
  const paths = [repository, repository.replace(/^library\//, '')];
  // `docker.io/example.com/app` is not `example.com/app`.
  return [...paths.map((path) => `${host}/${path}`), ...paths].filter((name) => {
    const read = tryReference(name);
    return read?.registry === host && read.repository === repository;
  });
}

/** Host and path are matched apart, so that `*.example.com/*` is not met by a path on another registry. */
function matches(pattern: string, name: string): boolean {
  const [inPattern, inName] = [pattern.indexOf('/'), name.indexOf('/')];
  if (inPattern < 0) return glob(pattern, name);
  return (
    inName >= 0 &&
    glob(pattern.slice(0, inPattern), name.slice(0, inName)) &&
    glob(pattern.slice(inPattern), name.slice(inName))
  );
}

// Not a regular expression, which a tenant's pattern could make backtrack without end.
function glob(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.slice(position).endsWith(last);
}
