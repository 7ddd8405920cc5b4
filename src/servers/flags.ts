import type { Endpoint } from '../kube/transport/sockets.ts';
import { parseTarget } from './tunnel/protocol.ts';

type Flags<Name extends string> = Partial<Record<Name, string>>;

export function requiredFlag<Name extends string>(flags: Flags<Name>, name: Name): string {
  const value = flags[name];
  if (!value) throw new Error(`--${name} is required`);
  return value;
}

/** A port or a count. */
export function numberFlag<Name extends string>(flags: Flags<Name>, name: Name): number {
  const text = requiredFlag(flags, name);
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new Error(`--${name} must be a whole number from 1 to 65535, not "${text}"`);
}

export function endpointFlag<Name extends string>(flags: Flags<Name>, name: Name): Endpoint {
  const text = requiredFlag(flags, name);
  const endpoint = parseTarget(text);
  if (endpoint) return endpoint;
  throw new Error(`--${name} must be host:port, not "${text}"`);
}

/** A variable and not a flag, since it may hold a password. It is set only where NO_PROXY would not apply. */
export function proxyVariable(): URL | undefined {
  const text = process.env['HTTPS_PROXY'];
  if (text && !URL.canParse(text)) throw new Error('HTTPS_PROXY is not a URL');
  return text ? new URL(text) : undefined;
}
