import { grpcCodes, isGrpcError } from './grpc.ts';

/**
 * Asks each member in turn for a change of membership. One refuses while it counts a peer as inactive, and after a
 * single late dial error it does so until their streams next break, which may be never. Each keeps its own count.
 */
export async function firstWilling<Member, T>(
  members: Member[],
  ask: (member: Member) => Promise<T>,
): Promise<T> {
  let refusal: unknown;
  for (const member of members) {
    try {
      return await ask(member);
    } catch (error) {
      if (!isGrpcError(error, grpcCodes.unavailable)) throw error;
      refusal = error;
    }
  }
  throw refusal;
}
