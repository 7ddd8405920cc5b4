/** OpenShift's one image with both programs. Kubernetes publishes an image for each. */
export const konnectivityComponents = {
  both: 'apiserver-network-proxy',
  server: 'konnectivity-server',
  agent: 'konnectivity-agent',
};

/** Undefined unless both ends have one, since neither speaks to the built-in tunnel. */
export function konnectivityImages(
  images: Record<string, string>,
): { server: string; agent: string } | undefined {
  const [server, agent] = [konnectivityComponents.server, konnectivityComponents.agent].map(
    (component) => images[component] ?? images[konnectivityComponents.both],
  );
  return server && agent ? { server, agent } : undefined;
}
