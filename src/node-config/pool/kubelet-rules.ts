// Settings that are each valid, and together keep a kubelet from starting. After an update in place, no pod could undo that.
import { isRecord } from '../../kube/json.ts';
import { ConfigError, type Share } from './documents.ts';

export interface Gate {
  name: string;
  enabled: boolean;
  where: string;
}

/** Throws a ConfigError. */
export function checkKubeletSettings(shares: Share[]): Gate[] {
  const merged = new Map<string, { value: unknown; where: string }>();
  for (const { kubelet = {}, locate } of shares) {
    for (const [name, value] of Object.entries(kubelet)) {
      const earlier = merged.get(name)?.value;
      merged.set(name, {
        value: isRecord(earlier) && isRecord(value) ? Object.assign(earlier, value) : structuredClone(value),
        where: locate('spec', 'kubeletConfig', name),
      });
    }
  }
  const value = (name: string): unknown => merged.get(name)?.value;
  const map = (name: string): Record<string, unknown> => [value(name)].find(isRecord) ?? {};
  const refuse = (names: string[], problem: string): never => {
    throw new ConfigError(`${names.flatMap((name) => merged.get(name)?.where ?? [])[0]} ${problem}`);
  };

  const reservesCPU =
    value('reservedSystemCPUs') ?? map('systemReserved')['cpu'] ?? map('kubeReserved')['cpu'];
  if (value('cpuManagerPolicy') === 'static' && !reservesCPU)
    refuse(['cpuManagerPolicy'], 'needs reservedSystemCPUs, or a cpu in systemReserved or kubeReserved');
  if (value('memoryManagerPolicy') === 'Static' && !value('reservedMemory'))
    refuse(['memoryManagerPolicy'], 'needs reservedMemory');
  const [high, low] = ['imageGCHighThresholdPercent', 'imageGCLowThresholdPercent'];
  if (Number(value(low) ?? 80) >= Number(value(high) ?? 85))
    refuse([high, low], `must leave ${low} (80 by default) below ${high} (85)`);
  if (Object.keys(map('evictionSoft')).some((signal) => !map('evictionSoftGracePeriod')[signal]))
    refuse(['evictionSoft'], 'needs an evictionSoftGracePeriod for each signal');

  return gatesOf(shares);
}

/** Each as the last document to name it has it. */
function gatesOf(shares: Share[]): Gate[] {
  const gates = new Map<string, Gate>();
  for (const { kubelet, locate } of shares) {
    const given = isRecord(kubelet) ? kubelet['featureGates'] : undefined;
    for (const [name, enabled] of Object.entries(isRecord(given) ? given : {})) {
      const where = locate('spec', 'kubeletConfig', 'featureGates', name);
      gates.set(name, { name, enabled: enabled === true, where });
    }
  }
  return [...gates.values()];
}
