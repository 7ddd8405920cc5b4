import { expect, test } from 'vitest';
import { firstWilling } from './first-willing.ts';
import { GrpcError, grpcCodes } from './grpc.ts';

const unhealthy = new GrpcError(grpcCodes.unavailable, 'etcdserver: unhealthy cluster');
const exists = new GrpcError(grpcCodes.failedPrecondition, 'etcdserver: Peer URLs already exists');

test.each([
  ['a member that counts a peer as inactive is passed over', [unhealthy, 'added', 'twice'], 'added'],
  ['any other refusal is final', [exists, 'added'], exists],
  ['if all refuse, so does the call', [unhealthy, unhealthy], unhealthy],
])('%s', async (_, answers, outcome) => {
  const ask = (answer) => (answer instanceof Error ? Promise.reject(answer) : Promise.resolve(answer));
  expect(await firstWilling(answers, ask).catch((error) => error)).toBe(outcome);
});
