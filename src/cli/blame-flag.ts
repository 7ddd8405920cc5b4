import { messageOf } from '../kube/errors.ts';
import { Failure } from './exit-codes.ts';

/** Runs `read`, and puts the flag's name before the message of what it throws. */
export async function blameFlag<T>(flag: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw new Failure('usage', `${flag}: ${messageOf(error)}`, { cause: error });
  }
}
