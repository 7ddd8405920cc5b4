import type { JSX, TargetedKeyboardEvent } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ClusterRow, FleetUpdate, Health, Session } from '../protocol.ts';
import { useStream } from './api.ts';
import { CreateDialog } from './create-dialog.tsx';
import { Alert, Badge, Empty, plural, When } from './parts.tsx';

/** Only a page of rows is drawn, however large the fleet. */
const pageSize = 50;
const filters: [Health | 'all', string][] = [
  ['all', 'All'],
  ['trouble', 'Need attention'],
  ['busy', 'Changing'],
  ['well', 'Available'],
  ['resting', 'Resting'],
];
const byName = new Intl.Collator('en', { numeric: true });

function merged({ changed, removed }: FleetUpdate, earlier: ClusterRow[] = []): ClusterRow[] {
  const replaced = new Set([...removed, ...changed.map(({ key }) => key)]);
  return [...earlier.filter(({ key }) => !replaced.has(key)), ...changed].toSorted(
    (a, b) => Number(b.health === 'trouble') - Number(a.health === 'trouble') || byName.compare(a.key, b.key),
  );
}

function matching(rows: ClusterRow[], query: string): ClusterRow[] {
  const terms = query.toLowerCase().split(/\s+/);
  return rows.filter(({ key, platform, version, state, message }) => {
    const text = `${key} ${platform} ${version} ${state} ${message}`.toLowerCase();
    return terms.every((term) => text.includes(term));
  });
}

/** The arrow keys lead from the search field through the rows. */
function moveFocus(event: TargetedKeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input[type=search], tbody a')];
  stops[stops.findIndex((each) => each === document.activeElement) + step]?.focus();
}

export function FleetPage({ session }: { session: Session | undefined }): JSX.Element {
  const { value: rows, error } = useStream('fleet', merged);
  const [isCreating, setCreating] = useState(false);
  useEffect(() => void (document.title = 'Clusters · HyperShift'), []);
  const create = (
    <button class="primary" disabled={!session} onClick={() => setCreating(true)}>
      Create cluster
    </button>
  );
  return (
    <>
      <div class="title">
        <h1>Clusters</h1>
        <div class="actions">{Boolean(rows?.length) && create}</div>
      </div>
      <Alert>{error && `${error}${rows ? '\nWhat is shown may be out of date.' : ''}`}</Alert>
      {!rows && !error && <Empty title="Loading…" />}
      {rows?.length === 0 && (
        <Empty title="No hosted clusters yet">
          <p>
            Create one here, or with <code>hypershift create cluster</code>. It appears at once.
          </p>
          {create}
        </Empty>
      )}
      {rows && rows.length > 0 && <Fleet rows={rows} />}
      {isCreating && session && <CreateDialog session={session} onClose={() => setCreating(false)} />}
    </>
  );
}

function Fleet({ rows }: { rows: ClusterRow[] }): JSX.Element {
  const [{ query, filter, page }, setView] = useState({ query: '', filter: 'all', page: 0 });
  const search = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const jump = (event: KeyboardEvent): void => {
      if (event.key !== '/' || document.activeElement?.matches('input, textarea')) return;
      event.preventDefault();
      search.current?.focus();
    };
    addEventListener('keydown', jump);
    return () => removeEventListener('keydown', jump);
  }, []);
  const found = useMemo(() => matching(rows, query), [rows, query]);
  const within = (chosen: string): ClusterRow[] =>
    found.filter(({ health }) => chosen === 'all' || health === chosen);
  const shown = within(filter);
  const start = Math.max(0, Math.min(page, Math.ceil(shown.length / pageSize) - 1)) * pageSize;
  const turn = (step: number) => () => setView({ query, filter, page: start / pageSize + step });
  return (
    <div onKeyDown={moveFocus}>
      <div class="toolbar">
        <div class="filters" role="group" aria-label="Filter by state">
          {filters.map(([each, label]) => (
            <button
              key={each}
              aria-pressed={each === filter}
              onClick={() => setView({ query, filter: each, page: 0 })}
            >
              {label}{' '}
              <b class={within(each).length > 0 ? each : ''}>{within(each).length.toLocaleString('en')}</b>
            </button>
          ))}
        </div>
        <input
          ref={search}
          type="search"
          aria-label="Search clusters"
          placeholder="Search   /"
          value={query}
          onInput={({ currentTarget }) => setView({ query: currentTarget.value, filter, page: 0 })}
        />
      </div>
      {shown.length === 0 ? (
        <Empty title="No cluster matches">
          <p>Search looks at names, namespaces, platforms, versions, states and messages.</p>
        </Empty>
      ) : (
        <div class="card flush">
          <table class="fleet">
            <thead>
              <tr>
                {['Cluster', 'State', 'Version', 'Platform', 'Nodes', 'Created', 'Message'].map((each) => (
                  <th key={each}>{each}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.slice(start, start + pageSize).map((row) => (
                <Row key={row.key} row={row} />
              ))}
            </tbody>
          </table>
        </div>
      )}
      {shown.length > pageSize && (
        <nav class="pages" aria-label="Pages">
          <span class="quiet">
            {start + 1}–{Math.min(start + pageSize, shown.length)} of {plural(shown.length, 'cluster')}
          </span>
          <button disabled={start === 0} onClick={turn(-1)}>
            Previous
          </button>
          <button disabled={start + pageSize >= shown.length} onClick={turn(1)}>
            Next
          </button>
        </nav>
      )}
    </div>
  );
}

function Row({ row }: { row: ClusterRow }): JSX.Element {
  return (
    <tr>
      <td>
        <a href={`#/clusters/${row.key}`}>{row.name}</a> <span class="quiet">{row.namespace}</span>
      </td>
      <td>
        <Badge health={row.health}>{row.state}</Badge>
      </td>
      <td>{row.version}</td>
      <td>{row.platform}</td>
      <td>
        {row.readyNodes} / {row.wantedNodes}
      </td>
      <td class="quiet">
        <When time={row.created} />
      </td>
      <td class="quiet clipped" title={row.message}>
        {row.message}
      </td>
    </tr>
  );
}
