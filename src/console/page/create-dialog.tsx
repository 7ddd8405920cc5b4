import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Session } from '../protocol.ts';
import { act, useTask } from './api.ts';
import { Alert, Cancel, Dialog } from './parts.tsx';

const platformNames: Record<string, string> = {
  local: 'Local: machines in the sandbox',
  none: 'None: hosts that you boot',
};

export function CreateDialog({ session, onClose }: { session: Session; onClose: () => void }): JSX.Element {
  const { busy, error, start } = useTask();
  const [platform, setPlatform] = useState(session.platforms[0]);
  const create = (form: FormData): void => {
    const text = (field: string): string => {
      const value = form.get(field);
      return typeof value === 'string' ? value.trim() : '';
    };
    const cluster = { namespace: text('namespace'), name: text('name') };
    start(async () => {
      await act(cluster, 'create', {
        platform,
        release: text('release'),
        nodes: Number(text('nodes')),
        highlyAvailable: form.has('highlyAvailable'),
        machineCIDR: text('machineCIDR'),
        pullSecret: text('pullSecret'),
      });
      location.hash = `#/clusters/${cluster.namespace}/${cluster.name}`;
    });
  };
  return (
    <Dialog title="Create a cluster" onClose={onClose} onSubmit={create}>
      <div class="fields">
        <label>
          Name
          <input name="name" required autofocus autocomplete="off" />
        </label>
        <label>
          Namespace
          <input name="namespace" required defaultValue={session.namespace} />
        </label>
        <label class="wide">
          Platform
          <select value={platform} onChange={({ currentTarget }) => setPlatform(currentTarget.value)}>
            {session.platforms.map((each) => (
              <option key={each} value={each}>
                {platformNames[each]}
              </option>
            ))}
          </select>
        </label>
        <label>
          Release
          <input name="release" required list="releases" defaultValue={session.releases[0]} />
        </label>
        <label>
          Nodes
          <input name="nodes" type="number" required min={0} defaultValue="1" />
        </label>
        {platform === 'none' && (
          <label class="wide">
            Address range of the hosts
            <input name="machineCIDR" required placeholder="192.168.0.0/24" />
          </label>
        )}
        <label class="wide">
          Pull secret, if images need one
          <textarea name="pullSecret" rows={2} spellcheck={false} placeholder={'{"auths": …}'} />
        </label>
        <label class="wide check">
          <input name="highlyAvailable" type="checkbox" />
          Spread the control plane over three zones
        </label>
      </div>
      <datalist id="releases">
        {session.releases.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      <p class="quiet">
        AWS and IBM Cloud need cloud credentials: use <code>hypershift create cluster</code>.
      </p>
      <Alert>{error}</Alert>
      <div class="actions">
        <Cancel />
        <button class="primary" disabled={busy}>
          {busy ? 'Creating…' : 'Create'}
        </button>
      </div>
    </Dialog>
  );
}
