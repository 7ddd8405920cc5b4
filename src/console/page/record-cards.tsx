import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ClusterView, StoredBackup } from '../protocol.ts';
import { act, useTask } from './api.ts';
import { Alert, Card, Entry, When } from './parts.tsx';

const shownAtFirst = 3;

export function Certificates({ cluster: { certificates } }: { cluster: ClusterView }): JSX.Element {
  const table = (some: NonNullable<ClusterView['certificates']>): JSX.Element => (
    <ul class="conditions">
      {some.map(({ name, expires, renews, due }) => (
        <Entry key={name} health={due ? 'trouble' : 'well'} time={expires}>
          {name} {!renews && <span class="quiet">not renewed by itself</span>}
        </Entry>
      ))}
    </ul>
  );
  const rest = certificates?.slice(shownAtFirst) ?? [];
  return (
    <Card title="Certificates" aside={Boolean(certificates?.length) && 'Expiry'}>
      {certificates?.length ? (
        table(certificates.slice(0, shownAtFirst))
      ) : (
        <p class="quiet">{certificates ? 'None has been issued yet.' : 'You may not read its Secrets.'}</p>
      )}
      {rest.length > 0 && (
        <details>
          <summary>{rest.length} more</summary>
          {table(rest)}
        </details>
      )}
    </Card>
  );
}

const mebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

export function Backups({ cluster }: { cluster: ClusterView }): JSX.Element {
  const { schedule, last } = cluster.backup;
  const { busy, error, start } = useTask();
  const [stored, setStored] = useState<StoredBackup[]>();
  const list = (): void => start(async () => setStored(JSON.parse(await act(cluster, 'backups'))));
  return (
    <Card title="Backups" aside={schedule ? <code>{schedule}</code> : 'No schedule'}>
      {last ? (
        <p>
          Last taken <When time={last.time} />, {mebibytes(last.bytes)}
          <br />
          <span class="quiet">{last.location}</span>
        </p>
      ) : (
        <p class="quiet">
          None has been taken. Set <code>spec.backup</code>, or run <code>hypershift backup create</code>.
        </p>
      )}
      {schedule && (
        <button disabled={busy} onClick={list}>
          List the bucket
        </button>
      )}
      <Alert>{error}</Alert>
      {stored?.length === 0 && <p class="quiet">The bucket has none.</p>}
      <ul class="conditions">
        {stored?.map(({ name, time, trigger, bytes }) => (
          <Entry key={name} title={name} health="well" time={time}>
            {trigger}, {mebibytes(bytes)}
          </Entry>
        ))}
      </ul>
    </Card>
  );
}

export function Events({ cluster: { events } }: { cluster: ClusterView }): JSX.Element {
  return (
    <Card title="Events" aside={events.length > 0 && 'Newest first'}>
      {events.length === 0 ? (
        <p class="quiet">None is recent.</p>
      ) : (
        <ul class="conditions scrolls" tabIndex={0}>
          {events.map(({ time, object, reason, message, warning, count }, index) => (
            <Entry key={index} health={warning ? 'trouble' : 'resting'} time={time}>
              {reason}
              {count > 1 && ` ×${count}`} <span class="quiet">{object}</span>
              <p class="quiet">{message}</p>
            </Entry>
          ))}
        </ul>
      )}
    </Card>
  );
}
