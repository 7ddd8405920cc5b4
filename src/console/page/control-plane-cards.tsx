import type { JSX } from 'preact';
import type { ClusterView } from '../protocol.ts';
import { Badge, Card, Entry, Mark, plural } from './parts.tsx';

export function Conditions({ cluster: { conditions } }: { cluster: ClusterView }): JSX.Element {
  const isHeadline = ({ type, health }: ClusterView['conditions'][number]): boolean =>
    type === 'Available' || health === 'trouble' || health === 'busy';
  const list = (some: ClusterView['conditions']): JSX.Element => (
    <ul class="conditions">
      {some.map(({ type, words, message, health, since }) => (
        <Entry key={type} health={health} time={since}>
          <span title={type}>{words}</span>
          {health !== 'well' && message && <p class="quiet">{message}</p>}
        </Entry>
      ))}
    </ul>
  );
  const rest = conditions.filter((each) => !isHeadline(each));
  return (
    <Card title="Conditions">
      {conditions.length === 0 && <p class="quiet">The operator has not reported yet.</p>}
      {list(conditions.filter(isHeadline))}
      {rest.length > 0 && (
        <details>
          <summary>{rest.length} more that need no attention</summary>
          {list(rest)}
        </details>
      )}
    </Card>
  );
}

export function Components({ cluster: { components } }: { cluster: ClusterView }): JSX.Element {
  const zones = [...new Set(components.flatMap(({ pods }) => pods.map(({ zone }) => zone)))].toSorted(
    (a, b) => Number(a === 'Not placed') - Number(b === 'Not placed') || a.localeCompare(b),
  );
  return (
    <Card title="Control plane" aside={plural(components.flatMap(({ pods }) => pods).length, 'pod')}>
      {components.length === 0 ? (
        <p class="quiet">Nothing has been started.</p>
      ) : (
        <table>
          <thead>
            <tr>
              <th>Component</th>
              {zones.map((zone) => (
                <th key={zone}>{zone}</th>
              ))}
              {zones.length === 0 && <th>State</th>}
            </tr>
          </thead>
          <tbody>
            {components.map(({ name, message, health, pods }) => (
              <tr key={name}>
                <td>
                  <Mark health={health} /> {name}
                </td>
                {pods.length === 0 ? (
                  <td class="quiet wraps" colSpan={zones.length || 1}>
                    {message}
                  </td>
                ) : (
                  zones.map((zone) => (
                    <td key={zone}>
                      {pods
                        .filter((pod) => pod.zone === zone)
                        .map((pod) => (
                          <span key={pod.name} title={`${pod.name}${pod.node && ` on ${pod.node}`}`}>
                            <Badge health={pod.health}>
                              {pod.phase}
                              {pod.restarts > 0 && `, ${plural(pod.restarts, 'restart')}`}
                            </Badge>
                          </span>
                        ))}
                    </td>
                  ))
                )}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}

export function StartUp({ cluster: { startUp } }: { cluster: ClusterView }): JSX.Element {
  const total = Math.max(1, ...startUp.map(({ seconds }) => seconds));
  const last = startUp.find(({ step }) => step === 'Available');
  return (
    <Card title="Start-up" aside={last && `Available after ${last.seconds} s`}>
      {startUp.length === 0 && <p class="quiet">No step has been recorded.</p>}
      <ol class="timeline">
        {startUp.map(({ step, seconds }) => (
          <li key={step}>
            <span>{step}</span>
            <span class="track">
              <span
                class={step === 'Available' ? 'bar last' : 'bar'}
                style={{ width: `${(100 * seconds) / total}%` }}
              />
            </span>
            <span class="quiet">{seconds} s</span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
