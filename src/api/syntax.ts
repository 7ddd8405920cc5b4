// Kubernetes' rules for names and labels. Each check says what is wrong, or returns undefined.

export interface Problem {
  path: string;
  message: string;
}

/** No problem or one, ready to spread into a list. */
export function problemsAt(path: string, message: string | false | undefined): Problem[] {
  return message ? [{ path, message }] : [];
}

export function annotationPath(key: string): string {
  return `metadata.annotations[${JSON.stringify(key)}]`;
}

const dnsLabel = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const labelPart = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const labelPartRule =
  'at most 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit';

export function dnsLabelProblem(name: string): string | undefined {
  if (dnsLabel.test(name)) return lengthProblem(name, 63);
  return `${JSON.stringify(name)} must consist of lower-case letters, digits and "-", and start and end with a letter or digit`;
}

export function dnsSubdomainProblem(name: string, limit = 253): string | undefined {
  if (name.split('.').every((part) => dnsLabel.test(part))) return lengthProblem(name, limit);
  return `${JSON.stringify(name)} must consist of lower-case letters, digits, "-" and ".", with a letter or digit at both ends and around each dot`;
}

function lengthProblem(name: string, limit: number): string | undefined {
  return name.length > limit ? `must have at most ${limit} characters, but has ${name.length}` : undefined;
}

/** For the key of a label, an annotation or a taint. */
export function keyProblem(key: string): string | undefined {
  const slash = key.indexOf('/');
  const hasGoodPrefix = slash < 0 || !dnsSubdomainProblem(key.slice(0, slash));
  if (hasGoodPrefix && labelPart.test(key.slice(slash + 1))) return undefined;
  return `the key ${JSON.stringify(key)} must be ${labelPartRule}, after an optional prefix such as example.com/`;
}

export function labelProblem(key: string, value: string): string | undefined {
  if (value === '' || labelPart.test(value)) return keyProblem(key);
  return `the value of ${JSON.stringify(key)} must be ${labelPartRule}`;
}

export function labelProblems(path: string, labels: Record<string, string> = {}): Problem[] {
  return Object.entries(labels).flatMap(([key, value]) => problemsAt(path, labelProblem(key, value)));
}
