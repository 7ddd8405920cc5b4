// The pieces that every page is made of.
import type { ComponentChildren, JSX, TargetedSubmitEvent } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Health } from '../protocol.ts';

interface Parent {
  children?: ComponentChildren;
}

const healthWords: Record<Health, string> = {
  well: 'Fine',
  trouble: 'Trouble',
  busy: 'Under way',
  resting: 'Idle',
};

/** Each has a shape as well as a colour. */
export function Mark({ health }: { health: Health }): JSX.Element {
  return <span class={`mark ${health}`} role="img" aria-label={healthWords[health]} />;
}

export function Badge({ health, children }: Parent & { health: Health }): JSX.Element {
  return (
    <span class={`badge ${health}`}>
      <span class={`mark ${health}`} />
      {children}
    </span>
  );
}

export function Card({
  title,
  aside,
  children,
}: Parent & { title: string; aside?: ComponentChildren }): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span class="quiet">{aside}</span>
      </header>
      {children}
    </section>
  );
}

export function Alert({ children }: Parent): JSX.Element | null {
  return children ? (
    <p class="alert" role="alert">
      {children}
    </p>
  ) : null;
}

export function Empty({ title, children }: Parent & { title: string }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

interface DialogProps extends Parent {
  title: string;
  onClose: () => void;
  onSubmit: (form: FormData) => void;
}

export function Dialog({ title, onClose, onSubmit, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onSubmit(new FormData(event.currentTarget));
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
      </form>
    </dialog>
  );
}

/** Closes its dialog as Escape does, which gives the focus back. */
export function Cancel(): JSX.Element {
  return (
    <button type="button" onClick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}>
      Cancel
    </button>
  );
}

const units = [
  ['year', 31_536_000],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const relative = new Intl.RelativeTimeFormat('en');

export function When({ time }: { time: string }): JSX.Element {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [unit, length = 1] = units.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  return (
    <time dateTime={time} title={time}>
      {unit ? relative.format(Math.round(seconds / length), unit) : 'just now'}
    </time>
  );
}

/** A line of a list in which each has a state and a time. */
export function Entry({
  health,
  time,
  title,
  children,
}: Parent & { health: Health; time: string; title?: string }): JSX.Element {
  return (
    <li title={title}>
      <Mark health={health} />
      <div>{children}</div>
      <span class="quiet">
        <When time={time} />
      </span>
    </li>
  );
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
