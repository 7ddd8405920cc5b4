import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { toYaml } from '../../src/kube/yaml.ts';
import { eventually } from './eventually.ts';

export function receiverKubeconfig(cluster: object, user: object = {}): string {
  const name = 'audit';
  return toYaml({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  });
}

/** Keeps the events that an audit webhook is sent, each with the path and credentials that it came with. */
export class AuditReceiver {
  readonly events = [];
  readonly paths = new Set<string>();

  readonly handle = (request: IncomingMessage, response: ServerResponse): void => {
    const { pathname } = new URL(request.url, 'http://receiver');
    const delivery = { path: pathname, authorization: request.headers.authorization };
    this.paths.add(pathname);
    json(request).then(
      ({ items = [] }) => {
        this.events.push(...items.map((event) => ({ ...event, delivery })));
        response.end();
      },
      () => response.destroy(),
    );
  };

  about(name: string, verb = 'create') {
    return this.events.find((event) => event.objectRef?.name === name && event.verb === verb);
  }

  /** The event for a request about the object of this name, once it has come. */
  eventFor(name: string, verb = 'create') {
    return eventually(() => {
      const event = this.about(name, verb);
      if (!event) throw new Error(`none of ${this.events.length} audit events is for ${verb} ${name}`);
      return event;
    });
  }
}
