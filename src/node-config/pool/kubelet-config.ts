// The fields of kubelet.config.k8s.io/v1beta1 by type. A kubelet ignores a misspelt one, and dies of a wrong type.
import * as z from 'zod';
import { durationMs } from '../../kube/duration.ts';
import { parseQuantity } from '../../kube/quantity.ts';

const text = z.string();
const quantity = text.refine(
  (each) => parseQuantity(each) !== undefined,
  'must be a quantity, such as 500m or 1Gi',
);
const block = z.record(text, z.unknown());
const duration = z.custom<string>(
  (value) => typeof value === 'string' && durationMs(value) !== undefined,
  'must be a duration, such as 90s',
);

function refused(reason: string): z.ZodType {
  return z.custom(() => false, reason);
}

const byType: [type: z.ZodType, fields: string][] = [
  [
    z.boolean(),
    `cgroupsPerQOS cpuCFSQuota enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler
    enableDebuggingHandlers enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery failCgroupV1
    failSwapOn kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains mergeDefaultEvictionSettings
    protectKernelDefaults seccompDefault serializeImagePulls singleProcessOOMKill`,
  ],
  [
    z.int(),
    `containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS evictionMaxPodGracePeriod healthzPort
    imageGCHighThresholdPercent imageGCLowThresholdPercent iptablesDropBit iptablesMasqueradeBit kubeAPIBurst kubeAPIQPS
    maxOpenFiles maxParallelImagePulls maxPods nodeLeaseDurationSeconds nodeStatusMaxImages oomScoreAdj podPidsLimit
    podsPerCore port readOnlyPort registryBurst registryPullQPS`,
  ],
  [z.enum(['none', 'static']), 'cpuManagerPolicy'],
  [z.enum(['None', 'Static']), 'memoryManagerPolicy'],
  [z.enum(['none', 'best-effort', 'restricted', 'single-numa-node']), 'topologyManagerPolicy'],
  [z.enum(['container', 'pod']), 'topologyManagerScope'],
  [quantity, 'containerLogMaxSize'],
  [z.record(text, quantity), 'kubeReserved systemReserved'],
  [z.number(), 'memoryThrottlingFactor'],
  [
    text,
    `address apiVersion cgroupRoot configMapAndSecretChangeDetectionStrategy contentType
    hairpinMode healthzBindAddress imagePullCredentialsVerificationPolicy imageServiceEndpoint kind
    kubeReservedCgroup kubeletCgroups memoryReservationPolicy podCIDR podLogsDir reservedSystemCPUs
    resolvConf showHiddenMetricsForVersion staticPodPath staticPodURL systemCgroups systemReservedCgroup tlsMinVersion
    volumePluginDir`,
  ],
  [
    duration,
    `containerLogMonitorInterval cpuCFSQuotaPeriod cpuManagerReconcilePeriod evictionPressureTransitionPeriod
    fileCheckFrequency httpCheckFrequency imageMaximumGCAge imageMinimumGCAge nodeStatusReportFrequency
    nodeStatusUpdateFrequency runtimeRequestTimeout shutdownGracePeriod shutdownGracePeriodCriticalPods
    streamingConnectionIdleTimeout syncFrequency volumeStatsAggPeriod`,
  ],
  [
    z.array(text),
    'allowedUnsafeSysctls clusterDNS enforceNodeAllocatable preloadedImagesVerificationAllowlist tlsCipherSuites',
  ],
  [z.array(z.int()), 'tlsCurvePreferences'],
  [z.array(block), 'reservedMemory shutdownGracePeriodByPodPriority'],
  [z.record(text, z.boolean()), 'featureGates'],
  [
    z.record(text, text),
    `cpuManagerPolicyOptions defaultPodSysctls evictionHard evictionMinimumReclaim evictionSoft evictionSoftGracePeriod
    qosReserved topologyManagerPolicyOptions`,
  ],
  [block, 'crashLoopBackOff logging memorySwap staticPodURLHeader tracing userNamespaces'],
  [refused("cannot be set here. Use the pool's spec.taints"), 'registerWithTaints'],
  [
    refused('cannot be changed: joining the cluster depends on it'),
    `authentication authorization cgroupDriver clusterDomain containerRuntimeEndpoint providerID registerNode
    rotateCertificates runOnce serverTLSBootstrap tlsCertFile tlsPrivateKeyFile`,
  ],
];

const kubeletSettings = z.strictObject(
  Object.fromEntries(
    byType.flatMap(([type, fields]) => fields.split(/\s+/).map((name) => [name, type.optional()])),
  ),
);

export const idleKubeletFields = ['autoSizingReserved', 'tlsSecurityProfile'];

export const kubeletConfigSpec = z
  .strictObject({
    kubeletConfig: kubeletSettings.optional(),
    logLevel: z.int().min(0).max(10).optional(),
    // The pool that names the ConfigMap is what selects the nodes.
    machineConfigPoolSelector: z.unknown().optional(),
    ...Object.fromEntries(idleKubeletFields.map((name) => [name, z.unknown().optional()])),
  })
  .transform(({ kubeletConfig = {}, logLevel }) => {
    const { apiVersion: _, kind: __, ...settings } = kubeletConfig;
    return logLevel === undefined ? settings : { logging: { verbosity: logLevel }, ...settings };
  });
