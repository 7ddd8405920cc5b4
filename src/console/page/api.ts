import { useEffect, useState } from 'preact/hooks';
import type { Update } from '../protocol.ts';

const retryMs = 2000;

/** Takes the token out of the address, and so out of the history. It lasts as long as the tab. */
export function adoptToken(): void {
  const [, token] = /^#token=([\w-]+)$/.exec(location.hash) ?? [];
  if (!token) return;
  sessionStorage.setItem('token', token);
  history.replaceState(null, '', '#/');
}

export async function call(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { authorization: `Bearer ${sessionStorage.getItem('token')}` };
  const response = await fetch(`api/${path}`, { ...init, headers }).catch((cause: unknown) => {
    throw new Error('The console has stopped. Run hypershift console, and open the address that it prints.', {
      cause,
    });
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function act(
  { namespace, name }: { namespace: string; name: string },
  verb: string,
  body: object = {},
): Promise<string> {
  const path = ['clusters', namespace, name, verb].map(encodeURIComponent).join('/');
  return (await call(path, { method: 'POST', body: JSON.stringify(body) })).text();
}

function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function* updatesOf<T>(path: string, signal: AbortSignal): AsyncGenerator<Update<T>> {
  const reader = (await call(path, { signal })).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (;;) {
    const next = await reader?.read().catch(() => undefined);
    if (next?.value === undefined) return;
    const lines = (rest + next.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) yield JSON.parse(line);
  }
}

export interface Live<S> {
  value?: S | undefined;
  error?: string | undefined;
}

/** Follows a stream while the tab is in view: a browser has only six connections to one server. */
export function useStream<T, S>(path: string, fold: (value: T, earlier: S | undefined) => S): Live<S> {
  const [live, setLive] = useState<Live<S>>({});
  const [isHidden, setHidden] = useState(document.hidden);
  useEffect(() => {
    const note = (): void => setHidden(document.hidden);
    document.addEventListener('visibilitychange', note);
    return () => document.removeEventListener('visibilitychange', note);
  }, []);
  useEffect(() => {
    const stop = new AbortController();
    const fail = (error: string): void => {
      if (!stop.signal.aborted) setLive(({ value }) => ({ value, error }));
    };
    const follow = async (): Promise<void> => {
      let value: S | undefined;
      for await (const update of updatesOf<T>(path, stop.signal)) {
        if ('error' in update) fail(update.error);
        else setLive({ value: (value = fold(update.value, value)) });
      }
    };
    void (async () => {
      while (!isHidden && !stop.signal.aborted) {
        await follow().catch((error: unknown) => fail(reasonOf(error)));
        await new Promise((resolve) => setTimeout(resolve, retryMs));
      }
    })();
    return () => stop.abort();
  }, [path, isHidden]);
  return live;
}

export interface Task {
  busy: boolean;
  error: string;
  start: (work: () => Promise<unknown>) => void;
}

export function useTask(): Task {
  const [state, setState] = useState({ busy: false, error: '' });
  const start = (work: () => Promise<unknown>): void => {
    setState({ busy: true, error: '' });
    work().then(
      () => setState({ busy: false, error: '' }),
      (error: unknown) => setState({ busy: false, error: reasonOf(error) }),
    );
  };
  return { ...state, start };
}
