import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import type { Informer } from '../../kube/informer.ts';
import type { Context } from '../context.ts';
import type { CloudRecord } from './cloud-steps.ts';
import type { Jobs } from './jobs.ts';
import type { Sites } from './sites.ts';

export interface DeploymentContext extends Context {
  deployments: Informer<HypershiftDeployment>;
  jobs: Jobs<CloudRecord>;
  sites: Sites;
}
