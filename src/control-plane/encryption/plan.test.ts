import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstState, keysInUse, nextState } from './plan.ts';

const key = fc.constantFrom('a', 'b', 'c', 'broken');
const replica = fc.nat(2);
const event = fc.oneof(
  fc.record({ ask: key }),
  fc.record({ restart: replica }),
  fc.record({ write: replica, object: fc.nat(3) }),
  fc.constant({ rewrite: true }),
  fc.constant({ reconcile: true }),
);

const readable = (state) => [...keysInUse(state), state.staged];
const configOf = (state) => JSON.stringify(readable(state));

/** Three API servers, each with the keys that it started with, and four stored objects. */
class Cluster {
  target = 'a';
  state = firstState('a', true);
  servers = Array.from({ length: 3 }, () => ({ writer: 'identity', readers: [] }));
  stored = Array.from({ length: 4 }, () => 'identity');
  rewritten = -1;

  apply({ ask, restart, write, object, rewrite, reconcile }) {
    this.target = ask ?? this.target;
    if (restart !== undefined) this.servers[restart] = this.state;
    if (write !== undefined) this.stored[object] = this.servers[write].writer;
    if (rewrite && this.state.stage === 'Migrating') {
      this.stored = this.stored.map((_, index) => this.servers[index % 3].writer);
      this.rewritten = this.state.epoch;
    }
    if (reconcile)
      this.state = nextState(this.state, this.target, {
        rolledOut: this.servers.every((each) => configOf(each) === configOf(this.state)),
        works: this.target !== 'broken',
        rewritten: this.rewritten === this.state.epoch,
      });
    for (const server of [...this.servers, this.state])
      for (const name of this.stored)
        if (!readable(server).includes(name)) throw new Error(`${name} is stranded`);
    if (this.state.writer === 'broken') throw new Error('a key that does not work encrypts');
  }
}

const round = [{ restart: 0 }, { restart: 1 }, { restart: 2 }, { rewrite: true }, { reconcile: true }];

test('whatever keys are asked for and whenever, every API server can read all, and in the end one key is left', () => {
  const events = fc.array(
    fc.oneof(
      event.map((each) => [each]),
      fc.constant(round),
    ),
    { maxLength: 60, size: 'max' },
  );
  fc.assert(
    fc.property(events, fc.constantFrom('a', 'b', 'c'), (history, last) => {
      const cluster = new Cluster();
      for (const each of [...history.flat(), { ask: last }, ...Array(6).fill(round).flat()])
        cluster.apply(each);
      expect(cluster.state).toEqual({
        stage: 'Completed',
        writer: last,
        readers: [],
        epoch: expect.any(Number),
      });
      expect(new Set(cluster.stored)).toEqual(new Set([last]));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a new cluster starts with its key, and reads plain text only from an etcd that is not ours', () => {
  expect(firstState('a', false)).toMatchObject({ stage: 'Completed', writer: 'a', readers: [] });
  expect(firstState('a', undefined)).toMatchObject({ writer: 'a', readers: ['identity'] });
});
