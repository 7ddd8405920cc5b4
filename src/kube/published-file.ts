// Fetches what other projects publish, from its own address or from the user's mirror.

/** A mirror serves `https://host/path` as `<mirror>/host/path`. */
export function mirrored(url: string, env: NodeJS.ProcessEnv): URL {
  const mirror = env.HYPERSHIFT_DOWNLOAD_MIRROR;
  if (!mirror) return new URL(url);
  if (!/^https?:\/\/[^@]+$/.test(mirror) || !URL.canParse(mirror)) {
    throw new Error('HYPERSHIFT_DOWNLOAD_MIRROR must be an http or https URL without credentials');
  }
  const { host, pathname } = new URL(url);
  return new URL(`${mirror.replace(/(?<!\/)\/+$/, '')}/${host}${pathname}`);
}

export async function fetchPublished(url: URL, signal: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal }).catch((error: unknown) => {
    signal.throwIfAborted();
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause.message : error;
    const fix = 'Check the network, or set HYPERSHIFT_DOWNLOAD_MIRROR.';
    throw new Error(`cannot reach ${url.href}: ${String(cause)}. ${fix}`, { cause: error });
  });
  const downgraded = url.protocol === 'https:' && !response.url.startsWith('https:');
  if (response.ok && !downgraded) return response;
  await response.body?.cancel();
  throw new Error(`${url.href} ${downgraded ? 'redirects to plain HTTP' : `answered ${response.status}`}`);
}
