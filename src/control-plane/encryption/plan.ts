// A change of key: every API server learns to read it, then to write with it, then all is written again, and only then
// are the old keys dropped. The spec may ask for yet another key at any step.
import { type EncryptionState, plainText } from '../../api/encryption.ts';

export interface Progress {
  /** Every API server runs with the keys on record. */
  rolledOut: boolean;
  /** The staged key has been seen to work. */
  works: boolean;
  /** Everything has been written again in this epoch. */
  rewritten: boolean;
}

/** What a cluster starts from when it first has a key. `holdsData` is unknown for an etcd that is not ours. */
export function firstState(target: string, holdsData: boolean | undefined): EncryptionState {
  if (holdsData) return { stage: 'ReadOnlyDeploy', writer: plainText, readers: [], staged: target, epoch: 0 };
  return holdsData === false
    ? { stage: 'Completed', writer: target, readers: [], epoch: 0 }
    : { stage: 'WritePromote', writer: target, readers: [plainText], epoch: 0 };
}

/** At most one step, so that each is on record before it is acted on. */
export function nextState(
  state: EncryptionState,
  target: string,
  { rolledOut, works, rewritten }: Progress,
): EncryptionState {
  const { staged, stage, writer, readers, epoch } = state;
  if (target !== writer) {
    if (staged !== target) return { ...state, stage: 'ReadOnlyDeploy', staged: target };
    if (!rolledOut || !works) return state;
    const earlier = [writer, ...readers.filter((each) => each !== target)];
    return { stage: 'WritePromote', writer: target, readers: earlier, epoch: epoch + 1 };
  }
  // Nothing was ever written with a staged key, so it can simply go.
  if (staged) return { stage: readers.length > 0 ? 'WritePromote' : 'Completed', writer, readers, epoch };
  if (stage === 'WritePromote' && rolledOut) return { ...state, stage: 'Migrating' };
  return stage === 'Migrating' && rewritten ? { ...state, stage: 'Completed', readers: [] } : state;
}

/** Those that data may be under. */
export function keysInUse({ writer, readers }: EncryptionState): string[] {
  return [writer, ...readers];
}
