// Ports that the API server's own may not be: it is opened in its pod, beside these sidecars, and on every node.

export const tunnelPorts = { agents: 8091, health: 8092 };
export const gatePorts = { control: 8093, health: 8094 };
export const usagePorts = { events: 8095, report: 8096 };
export const imagePolicyPorts = { reviews: 8000, health: 8001 };
export const kmsHealthPort = 8097;
/** In a control plane that an earlier operator rendered, and that awaits its batch. */
export const formerKmsHealthPort = 8095;

/** On every node. */
export const apiProxyHealthPort = 9444;
