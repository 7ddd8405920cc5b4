import { type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Session } from '../protocol.ts';
import { adoptToken, call } from './api.ts';
import { ClusterPage } from './cluster-page.tsx';
import { FleetPage } from './fleet-page.tsx';

function ThemeSwitch(): JSX.Element {
  const [isDark, setDark] = useState(
    (localStorage.getItem('theme') ??
      (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light')) === 'dark',
  );
  const flip = (): void => {
    document.documentElement.dataset.theme = isDark ? 'light' : 'dark';
    localStorage.setItem('theme', document.documentElement.dataset.theme);
    setDark(!isDark);
  };
  return (
    <button class="plain" onClick={flip}>
      {isDark ? 'Light theme' : 'Dark theme'}
    </button>
  );
}

function App(): JSX.Element {
  const [route, setRoute] = useState(location.hash);
  const [session, setSession] = useState<Session>();
  useEffect(() => {
    addEventListener('hashchange', () => {
      // The address of a new run on the same port.
      if (location.hash.startsWith('#token=')) location.reload();
      else setRoute(location.hash);
    });
    // The page's own stream says what is wrong.
    call('session').then(
      async (response) => setSession(await response.json()),
      () => undefined,
    );
  }, []);
  const [, key] = /^#\/clusters\/([a-z\d-]+\/[a-z\d.-]+)$/.exec(route) ?? [];
  return (
    <>
      <header class="top">
        <a class="brand" href="#/">
          <img src="icon.svg" alt="" width={24} height={24} />
          HyperShift
        </a>
        <span class="quiet" title="The management cluster">
          {session?.server}
        </span>
        <ThemeSwitch />
      </header>
      <main>{key ? <ClusterPage key={key} id={key} /> : <FleetPage session={session} />}</main>
    </>
  );
}

adoptToken();
document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
render(<App />, document.body);
