/** What differs between platforms, as plain data. No other code tests a platform's name. */
export interface Platform {
  /** Whether pools make Machines for a provider to fulfil. If not, users boot hosts with the pool's user data. */
  hasMachines: boolean;
  /** Whether nodes share a kernel, whose global settings they must then leave alone. */
  sharedKernel: boolean;
  /** How the CLI publishes a cluster that has no domain. A cloud's nodes have no address that lasts. */
  publishing: 'NodePort' | 'LoadBalancer';
  /** Whether a cloud controller manager initialises nodes, which their kubelets then leave to it. */
  externalCloudProvider: boolean;
}
