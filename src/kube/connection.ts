/** Certificates and keys are PEM text. */
export interface Credentials {
  token?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
}

/** Credentials that change while a program runs: a token file or an exec plug-in. */
export interface CredentialSource {
  get(): Promise<Credentials>;
  /** The server refused what `get` returned, so the next `get` must not answer from memory. */
  invalidate(refused: Credentials): void;
}

/** How to reach one API server, and as whom. */
export interface Connection extends Credentials {
  server: string;
  /** PEM text. Without it, the system's authorities are trusted. */
  ca?: string | undefined;
  tlsServerName?: string | undefined;
  insecureSkipTlsVerify?: boolean | undefined;
  /** An http, https or socks5 URL. */
  proxyUrl?: string | undefined;
  /** What it returns wins over the fixed token, certificate and key. */
  credentialSource?: CredentialSource | undefined;
  /** Sent with every request: impersonation and basic authentication. */
  headers?: Record<string, string | string[]> | undefined;
  /** The default namespace of the context or pod. */
  namespace?: string | undefined;
}
