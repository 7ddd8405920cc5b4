import { flags } from '../../kube/container.ts';
import { programCommand } from '../../release/own-image.ts';
import { certificates } from '../certificates.ts';
import { componentService } from '../component-service.ts';
import type { Component } from '../component.ts';
import { dialFlags } from '../dial-flags.ts';
import { tokenReviewRoute } from '../direct-routes.ts';
import { runsOAuth } from '../login-modes.ts';
import { oauthSettingsOf } from '../login-settings.ts';
import { certificateMount, configMapFor, configMount } from '../mounts.ts';
import { namedCertificateFor } from '../named-certificates.ts';
import { endpointURL, localAPIServer, publishedServices } from '../publishing.ts';
import { replicasOf } from '../replicas.ts';
import { ownTlsFlags } from '../setting-flags.ts';
import { kubeApiserver } from './kube-apiserver.ts';

const { component: name, port, targetPort } = publishedServices.OAuthServer;
const review = tokenReviewRoute.dialled;
// A port of its own, so that a flood of the public one cannot fail the probes.
const healthPort = 8080;
const tls = certificateMount(certificates.oauthServer);
const client = certificateMount(certificates.oauthClient);
const config = configMount(name);

const reviewService = componentService(review, name, 'review');

export const oauthServer: Component = {
  name,
  needs: [kubeApiserver],
  runs: runsOAuth,
  render: (controlPlane) => {
    const { ownImage, spec, state, endpoints } = controlPlane;
    const { settings, mounts } = oauthSettingsOf(controlPlane);
    const named = endpoints.OAuthServer && namedCertificateFor(controlPlane, endpoints.OAuthServer.host);
    const namedTls = named && certificateMount(named);
    const dialsOut = settings.providers.some(({ type }) => type === 'OpenID');
    const data = { 'settings.json': JSON.stringify(settings, undefined, 2) };
    return {
      dialsOut,
      objects: [reviewService, configMapFor(config, data)],
      containers: [
        {
          name,
          image: ownImage,
          command: [
            ...programCommand('oauth-server'),
            ...flags({
              config: `${config.path}/settings.json`,
              port,
              'review-port': review.port,
              'health-port': healthPort,
              reviewer: certificates.tokenReviewer.commonName,
              'api-server': endpointURL(localAPIServer),
              'client-dir': client.path,
              'tls-dir': tls.path,
              'named-tls-dir': namedTls?.path,
            }),
            ...ownTlsFlags({ spec }),
            ...(dialsOut ? dialFlags(controlPlane) : []),
          ],
          ports: { [targetPort]: port, review: review.port, metrics: healthPort },
          mounts: [config, tls, client, ...(namedTls ? [namedTls] : []), ...mounts],
          health: { port: healthPort, live: '/healthz', ready: '/readyz' },
          requests: { cpu: '10m', memory: '32Mi' },
          // A review that meets a closed port is a 401 for the user.
          stopDelaySeconds: replicasOf(name, spec, state) > 1 ? 5 : 2,
        },
      ],
    };
  },
};
