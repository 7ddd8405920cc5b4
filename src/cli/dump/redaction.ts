// What is kept out of a dump.
import { configMaps, isKind, type KubeObject, type Secret, secrets } from '../../kube/resources.ts';

const redacted = 'REDACTED';
/** A shorter value, such as a region or a user's name, would take innocent words with it. */
const shortestSecret = 12;
const longestSecret = 4096;

/** An object as it may be shown. Of a Secret or a ConfigMap, only the keys are, since node configs hold credentials too. */
export function withoutContent(object: KubeObject): object {
  const { managedFields: _, annotations = {}, ...metadata } = object.metadata;
  if (!isKind(secrets, object) && !isKind(configMaps, object)) {
    // This one can hold what has since been taken out of the spec.
    const { 'kubectl.kubernetes.io/last-applied-configuration': _last, ...kept } = annotations;
    return { ...object, metadata: { ...metadata, annotations: kept } };
  }
  const keys = Object.keys({ ...object.data, ...(isKind(configMaps, object) && object.binaryData) });
  return { apiVersion: object.apiVersion, kind: object.kind, metadata, keys };
}

/** Returns what takes the values of these Secrets out of any text, and credentials out of URLs. A proxy's may be malformed. */
export function scrubber(all: Secret[], proxies: (string | undefined)[] = []): (text: string) => string {
  const values = all
    .flatMap(({ data = {} }) => Object.values(data))
    .flatMap((encoded) => [encoded, Buffer.from(encoded, 'base64').toString().trim()])
    .filter(({ length }) => length >= shortestSecret && length <= longestSecret);
  const logins = proxies.flatMap((proxy) => /^(?:\w+:\/\/)?(.[^:]*:.+)@/s.exec(proxy ?? '')?.[1] ?? []);
  const asInYaml = logins.flatMap((login) => [
    JSON.stringify(login).slice(1, -1),
    login.replaceAll("'", "''"),
  ]);
  const longestFirst = [...new Set([...values, ...logins, ...asInYaml])].toSorted(
    (a, b) => b.length - a.length,
  );
  return (text) =>
    longestFirst
      .reduce((clean, value) => clean.replaceAll(value, redacted), text)
      .replaceAll(/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*/g, redacted)
      .replaceAll(/(:\/\/)[^\s/@"']{1,512}@/g, `$1${redacted}@`)
      .replaceAll(
        /((?:[?&]|\\u0026)[\w-]{0,40}(?:signature|token|credential|sig|key)=)[^\s&"'\\]+/gi,
        `$1${redacted}`,
      );
}
