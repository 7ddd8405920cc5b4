import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Selection } from '../../kube/client.ts';
import { groupOf } from '../../kube/discovery.ts';
import { messageOf, tolerating } from '../../kube/errors.ts';
import { type KubeObject, pods, type Resource } from '../../kube/resources.ts';
import { objectPath } from '../../kube/wire.ts';
import { toYamlDocuments } from '../../kube/yaml.ts';
import type { Management } from '../management-cluster.ts';
import { writeOutput } from '../output-file.ts';
import { withoutContent } from './redaction.ts';

const maxLogBytes = 16 << 20;
const maxLogLines = 20_000;

/** Writes what it reads of one API server. A failure is noted, so that a dump of a broken cluster is as whole as it can be. */
export class Collector {
  readonly #source: Management;
  readonly #folder: string;
  readonly #scrub: (text: string) => string;
  readonly failures: string[] = [];

  constructor(source: Management, folder: string, scrub: (text: string) => string) {
    this.#source = source;
    this.#folder = folder;
    this.#scrub = scrub;
  }

  async write(path: string[], text: string): Promise<void> {
    // A hosted cluster's API server is not trusted with the names of files.
    const file = join(this.#folder, ...path.map((part) => part.replaceAll(/^\.|[^\w.-]/g, '_')));
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeOutput(file, this.#scrub(text), true);
  }

  async objects<T extends KubeObject>(
    resource: Resource<T>,
    selection: Selection,
    wanted: (object: T) => boolean = () => true,
  ): Promise<T[]> {
    const { client, signal } = this.#source;
    const found = (
      (await this.#noting(tolerating(404, client.list(resource, { ...selection, signal })))) ?? []
    ).filter(wanted);
    const place = selection.namespace ? ['namespaces', selection.namespace] : ['cluster-scoped-resources'];
    const name = [resource.plural, groupOf(resource.apiVersion), 'yaml'].filter(Boolean).join('.');
    if (found.length > 0) await this.write([...place, name], toYamlDocuments(found.map(withoutContent)));
    return found;
  }

  async podsWithLogs(selection: Selection, wanted = (_line: string): boolean => true): Promise<void> {
    const { client, signal } = this.#source;
    for (const { metadata, status } of await this.objects(pods, selection)) {
      for (const { name, state, lastState } of [
        ...(status?.initContainerStatuses ?? []),
        ...(status?.containerStatuses ?? []),
      ]) {
        for (const previous of [
          ...(state?.waiting ? [] : [false]),
          ...(lastState?.terminated ? [true] : []),
        ]) {
          const query = { container: name, previous, tailLines: maxLogLines, limitBytes: maxLogBytes };
          const log = await this.#noting(
            client.request({ path: objectPath(pods, metadata, 'log'), query, signal }),
          );
          const file = `${name}${previous ? '.previous' : ''}.log`;
          if (log !== undefined)
            await this.write(
              ['namespaces', metadata.namespace ?? '', 'logs', metadata.name, file],
              log.split('\n').filter(wanted).join('\n'),
            );
        }
      }
    }
  }

  async #noting<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      this.#source.signal.throwIfAborted();
      this.failures.push(messageOf(error));
      return undefined;
    }
  }
}
