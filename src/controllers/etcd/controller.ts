import { Controller } from '../../kube/controller.ts';
import type { Context } from '../context.ts';

export function etcdController({ log }: Context): Controller {
  return new Controller({ name: 'etcd', log, reconcile: async () => undefined });
}
