import { Controller } from '../../kube/controller.ts';
import type { Context } from '../context.ts';

export function addonsController({ log }: Context): Controller {
  return new Controller({ name: 'guest-addons', log, reconcile: async () => undefined });
}
