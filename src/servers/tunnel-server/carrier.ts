import type { ClientHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import type { Refusal } from '../tunnel/connect-replies.ts';

/** What takes a dial to a node: our own agents, or upstream's Konnectivity. */
export interface Carrier {
  /** Leads to `authority`, whose host is `host`. The API server sets no deadline, so this does. */
  dial: (authority: string, host: string) => Promise<ClientHttp2Stream | Socket | Refusal>;
  agentCount: () => number | Promise<number>;
  /** Where our own agents connect. */
  agentPort?: number;
  /** Takes no new agent, and sends those that it has to look for another server. */
  leave?: () => void;
  close?: () => void;
}

export const noAgent: Refusal = {
  status: 503,
  diagnosis:
    'no tunnel agent is connected: the cluster has no running node, or none can reach its Konnectivity address',
};
