import { type Instance, RunInstancesCommand } from '@aws-sdk/client-ec2';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import { type Machine, machines } from '../../../api/machine.ts';
import type { AwsPool } from '../../../api/spec/aws.ts';
import { addFinalizer } from '../../../kube/finalizers.ts';
import { secretValue } from '../../../kube/secret-data.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { isAwsError } from '../../../platforms/aws/errors.ts';
import type { Context } from '../../context.ts';
import { poolOfMachine } from '../../lookup.ts';
import { isRefusal, Obstacle } from './failures.ts';
import { requireImage } from './images.ts';
import { instanceGone } from './instance-status.ts';
import { instanceFinalizer, isRecent, launchRecordOf, recordLaunch } from './launch-record.ts';
import { findGroups, findSubnet } from './network.ts';
import { type Launch, runRequest } from './run-request.ts';

type Resolved = Pick<Launch, 'image' | 'subnet' | 'groups'>;

/** What a launch needs from the management cluster. */
export function prerequisites(
  { caches }: Context,
  { status }: HostedControlPlane,
  machine: Machine,
): Record<'ami' | 'workerGroup' | 'userData', string | undefined> {
  const { metadata, spec } = machine;
  const pool = poolOfMachine(caches, machine);
  return {
    ami: spec.platform.aws?.ami || pool?.status?.platform?.aws?.ami,
    workerGroup: status?.platform?.aws?.defaultWorkerSecurityGroupID,
    userData: secretValue(
      caches.secrets.get({ namespace: metadata.namespace, ...spec.userDataSecret }),
      'value',
    ),
  };
}

/** Launches a cluster's instances in one turn. Machines that are alike share their look-ups, and a refusal. */
export class Launcher {
  readonly #context: Context;
  readonly #aws: Aws;
  readonly #controlPlane: HostedControlPlane;
  readonly #resolved = new Map<string, Promise<Resolved>>();
  readonly #refusals = new Map<string, unknown>();

  constructor(context: Context, aws: Aws, controlPlane: HostedControlPlane) {
    this.#context = context;
    this.#aws = aws;
    this.#controlPlane = controlPlane;
  }

  async launch(machine: Machine, settings: AwsPool): Promise<Instance> {
    const { ami, workerGroup, userData } = prerequisites(this.#context, this.#controlPlane, machine);
    const cluster = this.#controlPlane.spec;
    const vpc = cluster.platform.aws?.cloudProviderConfig?.vpc;
    if (!vpc)
      throw new Obstacle(
        'InvalidConfiguration',
        'the cluster has no spec.platform.aws.cloudProviderConfig.vpc',
      );
    if (!workerGroup)
      throw waitingFor(
        "the worker security group; see the cluster's condition AWSDefaultSecurityGroupCreated",
      );
    if (!ami) throw waitingFor("an image; see the pool's condition ValidPlatformImage");
    if (!userData) throw waitingFor('its user data');

    const kind = JSON.stringify([ami, machine.spec.arch, settings]);
    const earlier = launchRecordOf(machine);
    if (this.#refusals.has(kind) && !earlier) throw this.#refusals.get(kind);
    const resolving = this.#resolved.get(kind) ?? this.#resolve(ami, vpc, machine, settings);
    this.#resolved.set(kind, resolving);
    const { image, groups, subnet: chosen } = await resolving;
    const subnet = earlier?.subnet ?? chosen;
    const launch = { cluster, machine: machine.metadata, settings, image, subnet, userData };
    const command = new RunInstancesCommand(runRequest({ ...launch, groups: [workerGroup, ...groups] }));

    const { client, signal } = this.#context;
    await addFinalizer(client, machines, machine, instanceFinalizer, { signal });
    await recordLaunch(this.#context, machine, { at: new Date().toISOString(), subnet });
    try {
      const instance = (await this.#aws.ec2.send(command)).Instances?.[0];
      if (!instance) throw new Error('the reply to ec2:RunInstances has no instance; check the endpoint');
      return instance;
    } catch (error) {
      const isKnown = isAwsError(error, /^Idempotent/);
      // An earlier attempt that EC2 would have listed by now came to nothing, and must not pin the Machine.
      if (isRefusal(error))
        await recordLaunch(this.#context, machine, isKnown || isRecent(machine) ? earlier : undefined);
      if (isKnown) throw launchedBefore(machine, error.code);
      this.#refusals.set(kind, error);
      throw error;
    }
  }

  async #resolve(ami: string, vpc: string, { spec }: Machine, settings: AwsPool): Promise<Resolved> {
    return {
      image: await requireImage(this.#aws, ami, spec.arch),
      subnet: await findSubnet(this.#aws, vpc, settings.subnet),
      groups: await findGroups(this.#aws, vpc, settings.securityGroups),
    };
  }
}

function waitingFor(what: string): Obstacle {
  return new Obstacle('Waiting', `waiting for ${what}`);
}

/** EC2 knows the client token, from a request that differed from this one or whose instance has ended. */
function launchedBefore(machine: Machine, code: string): Obstacle {
  return code === 'IdempotentParameterMismatch' && isRecent(machine)
    ? waitingFor('EC2 to list the instance that it has already launched')
    : new Obstacle(instanceGone, 'its instance was launched, but EC2 no longer has it');
}
