import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ClusterView, PoolView } from '../protocol.ts';
import { act, useTask } from './api.ts';
import { Alert, Card, Mark, plural } from './parts.tsx';

export function Pools({ cluster }: { cluster: ClusterView }): JSX.Element {
  return (
    <Card title="Node pools" aside={`${cluster.readyNodes} of ${plural(cluster.wantedNodes, 'node')} ready`}>
      {cluster.pools.length === 0 && (
        <p class="quiet">
          It has none. Add one with <code>hypershift create nodepool</code>.
        </p>
      )}
      {cluster.pools.map((pool) => (
        <Pool key={pool.name} cluster={cluster} pool={pool} />
      ))}
    </Card>
  );
}

function Pool({ cluster, pool }: { cluster: ClusterView; pool: PoolView }): JSX.Element {
  const { name, ready, wanted, version, autoScaling, machines } = pool;
  const { busy, error, start } = useTask();
  const [draft, setDraft] = useState<string>();
  const scale = (event: Event): void => {
    event.preventDefault();
    start(async () => {
      await act(cluster, 'scale', { pool: name, replicas: Number(draft) });
      setDraft(undefined);
    });
  };
  return (
    <div class="pool">
      <form onSubmit={scale}>
        <h3>{name}</h3>
        <span class="quiet">
          {ready} of {wanted} ready{version && `, ${version}`}
        </span>
        {autoScaling ? (
          <span class="quiet">
            Autoscales from {autoScaling.min} to {autoScaling.max}
          </span>
        ) : (
          <span class="actions">
            <input
              type="number"
              required
              min={0}
              aria-label={`Size of ${name}`}
              value={draft ?? wanted}
              onInput={({ currentTarget }) => setDraft(currentTarget.value)}
            />
            <button disabled={busy || cluster.deleting || draft === undefined || Number(draft) === wanted}>
              Scale
            </button>
          </span>
        )}
      </form>
      <Alert>{error}</Alert>
      {machines.length > 0 && (
        <div class="scrolls" tabIndex={0}>
          <table aria-label={`Machines of ${name}`}>
            <tbody>
              {machines.map((machine) => (
                <tr key={machine.name}>
                  <td>
                    <Mark health={machine.health} /> {machine.name}
                  </td>
                  <td class="quiet">{machine.address}</td>
                  <td class="quiet wraps">{machine.phase}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </div>
  );
}
