import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { KubeObject } from './resources.ts';
import { Store } from './store.ts';

function object(name: string, version: number, uid = name): KubeObject {
  const metadata = { name, namespace: 'ns', uid, resourceVersion: String(version) };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata };
}

function storeAt(version: number, ...objects: KubeObject[]) {
  const changes: string[] = [];
  const store = new Store(({ metadata }, _, deleted) => {
    changes.push(`${deleted ? '-' : '+'}${metadata.uid}@${metadata.resourceVersion}`);
  });
  store.replace(objects, String(version));
  changes.length = 0;
  const event = (type: 'MODIFIED' | 'DELETED', name: string, at: number): void =>
    store.apply({ type, object: object(name, at), resourceVersion: String(at) });
  return { store, changes, event };
}

test('however replies and events interleave, an object never goes back and ends as the watch says', () => {
  const write = fc.record({ name: fc.constantFrom('a', 'b'), deleted: fc.boolean() });
  const property = fc.property(fc.array(write), fc.infiniteStream(fc.array(fc.nat())), (writes, replies) => {
    const { store, changes, event } = storeAt(7);
    const history = writes.map((entry, index) => ({ ...entry, version: 8 + index }));
    const deliverReplies = (): void => {
      for (const pick of replies.next().value) {
        const reply = history[pick % history.length];
        if (reply && !reply.deleted) store.observe(object(reply.name, reply.version));
      }
    };
    for (const { name, deleted, version } of history) {
      deliverReplies();
      event(deleted ? 'DELETED' : 'MODIFIED', name, version);
    }
    deliverReplies();
    for (const name of ['a', 'b']) {
      const versions = changes
        .filter((change) => change[1] === name)
        .map((change) => Number(change.slice(3)));
      expect(versions).toEqual([...new Set(versions)].toSorted((x, y) => x - y));
      const last = history.findLast((entry) => entry.name === name);
      expect(store.get({ namespace: 'ns', name })).toEqual(
        last && !last.deleted ? object(name, last.version) : undefined,
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a list reports only what changed, and a replaced object as a deletion and an addition', () => {
  const { store, changes } = storeAt(3, object('same', 1), object('gone', 2), object('reborn', 3));
  store.replace([object('same', 1), object('reborn', 5, 'new')], '6');
  expect(changes).toEqual(['-gone@2', '-reborn@3', '+new@5']);
  expect(store.size).toBe(2);
});

test('a list does not undo a write made while it was under way', () => {
  const { store } = storeAt(1, object('a', 1));
  store.beginList();
  store.observe(object('a', 10));
  store.observe(object('b', 11));
  store.replace([object('a', 9)], '9');
  expect(store.list('ns')).toEqual([object('a', 10), object('b', 11)]);
});

test('a list from a server that was restored to an earlier version wins', () => {
  const { store } = storeAt(50, object('a', 50));
  store.observe(object('b', 51));
  store.beginList();
  store.replace([object('a', 5)], '9');
  expect(store.list()).toEqual([object('a', 5)]);
});

test('a write that the selector does not match leaves the cache once the watch has passed it', () => {
  const { store } = storeAt(1);
  store.observe(object('unselected', 2));
  store.apply({ type: 'BOOKMARK', resourceVersion: '2' });
  expect(store.list()).toEqual([]);
});
