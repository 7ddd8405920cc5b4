import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ClusterView } from '../protocol.ts';
import { act, type Task, useStream, useTask } from './api.ts';
import { Components, Conditions, StartUp } from './control-plane-cards.tsx';
import { Alert, Badge, Cancel, Dialog, Empty, When } from './parts.tsx';
import { Pools } from './pools-card.tsx';
import { Backups, Certificates, Events } from './record-cards.tsx';

export function ClusterPage({ id }: { id: string }): JSX.Element {
  const { value: cluster, error } = useStream(`clusters/${id}`, (view: ClusterView | null) => view);
  // Apart, since it lasts until the cluster and its cloud resources are gone.
  const [task, deletion] = [useTask(), useTask()];
  useEffect(() => void (document.title = `${id} · HyperShift`), [id]);
  return (
    <>
      <a class="back" href="#/">
        ← Clusters
      </a>
      {cluster && <Heading cluster={cluster} task={task} deletion={deletion} />}
      <Alert>{error && `${error}${cluster ? '\nWhat is shown may be out of date.' : ''}`}</Alert>
      <Alert>{task.error || deletion.error}</Alert>
      {cluster === undefined && !error && <Empty title="Loading…" />}
      {cluster === null && (
        <Empty title={`There is no cluster ${id}`}>
          <p>It has been deleted, or never existed.</p>
        </Empty>
      )}
      {cluster && <Details cluster={cluster} />}
    </>
  );
}

function save(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/yaml' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function Heading({
  cluster,
  task,
  deletion,
}: {
  cluster: ClusterView;
  task: Task;
  deletion: Task;
}): JSX.Element {
  const { name, asleep, deleting } = cluster;
  const [isAsking, setAsking] = useState(false);
  const [typed, setTyped] = useState('');
  const disabled = task.busy || deleting;
  const close = (): void => {
    setAsking(false);
    setTyped('');
  };
  const confirm = (): void => {
    close();
    deletion.start(() => act(cluster, 'delete'));
  };
  return (
    <div class="title">
      <h1>{name}</h1>
      <span role="status">
        <Badge health={cluster.health}>{cluster.state}</Badge>
      </span>
      <div class="actions">
        <button
          disabled={disabled}
          onClick={() => task.start(async () => save(`${name}.kubeconfig`, await act(cluster, 'kubeconfig')))}
        >
          Download kubeconfig
        </button>
        <button disabled={disabled} onClick={() => task.start(() => act(cluster, asleep ? 'wake' : 'sleep'))}>
          {asleep ? 'Wake' : 'Sleep'}
        </button>
        <button class="danger" disabled={deleting || deletion.busy} onClick={() => setAsking(true)}>
          Delete
        </button>
      </div>
      {isAsking && (
        <Dialog title={`Delete ${cluster.key}?`} onClose={close} onSubmit={confirm}>
          <p>
            Its machines, its etcd, its keys and the cloud resources made for it are removed for good. Backups
            stay.
          </p>
          <label>
            Type its name to confirm
            <input
              autofocus
              autocomplete="off"
              value={typed}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            />
          </label>
          <div class="actions">
            <Cancel />
            <button class="danger primary" disabled={typed !== name}>
              Delete for good
            </button>
          </div>
        </Dialog>
      )}
    </div>
  );
}

function Details({ cluster }: { cluster: ClusterView }): JSX.Element {
  const facts = {
    Namespace: cluster.namespace,
    Platform: cluster.platform,
    Version: cluster.version,
    Release: cluster.release,
    'Control plane': cluster.availability === 'HighlyAvailable' ? 'Three zones' : 'Single replica',
    'API server': cluster.endpoint || '-',
    Created: <When time={cluster.created} />,
  };
  return (
    <>
      <dl class="facts">
        {Object.entries(facts).map(([term, value]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {cluster.causes.map(({ object, problem, next }) => (
        <section class="cause" key={object + problem} aria-label="Root cause">
          <h2>Root cause: {object}</h2>
          <p>{problem}</p>
          <p>
            <b>Next step:</b> {next}
          </p>
        </section>
      ))}
      <div class="columns">
        <div>
          <Components cluster={cluster} />
          <Pools cluster={cluster} />
          <Events cluster={cluster} />
        </div>
        <div>
          <Conditions cluster={cluster} />
          <StartUp cluster={cluster} />
          <Certificates cluster={cluster} />
          <Backups cluster={cluster} />
        </div>
      </div>
    </>
  );
}
