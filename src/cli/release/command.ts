import { type Command, Option } from 'commander';
import { defaultRelease } from '../../release/releases.ts';
import { collect, collectList } from '../flags.ts';
import type { BuildFlags } from './build.ts';
import type { InfoFlags } from './info.ts';
import type { MirrorFlags } from './mirror.ts';

const releaseArgument = [
  '<release>',
  `a release image, or a built-in release such as ${defaultRelease}`,
] as const;

export function registerRelease(parent: Command): void {
  const release = parent.command('release').description('Make, show and copy release images');
  const command = (name: string, description: string): Command =>
    release
      .command(name)
      .description(description)
      .option('--pull-secret <file>', 'credentials for the registries (default: ~/.docker/config.json)')
      .option('--ca-file <file>', 'PEM certificates to trust besides the public ones')
      .option('--insecure', 'accept any certificate, and plain HTTP')
      .option('--registry-overrides <source=target,...>', 'read images from other registries', collect);

  command('build', 'Make a release image from another release, and push it')
    .option('--from <release>', 'the release to start from', defaultRelease)
    .requiredOption('--to <image>', 'the name to push it under')
    .option('--image <component=image>', 'add or replace a component; repeatable', collect)
    .option('--without <components>', 'leave components out', collectList)
    .option('--network <type=file>', 'carry the manifests of a network, such as Calico; repeatable', collect)
    .option('--kubernetes-version <version>', 'the version of its components, if not that of --from')
    .option(
      '--download <name=url>',
      'as in kubelet.amd64=URL#sha256=HEX or cni.arm64=...; repeatable',
      collect,
    )
    .option('--no-pin', 'keep tags, and do not look up the digest of each image')
    .action(async (flags: BuildFlags) => (await import('./build.ts')).buildRelease(flags));

  command('info', 'Show the version and the images of a release')
    .argument(...releaseArgument)
    .addOption(
      new Option('-o, --output <format>', 'json and yaml give a file for `install --release-info`')
        .choices(['text', 'json', 'yaml'])
        .default('text'),
    )
    .option('--image-for <component>', 'print only the image of one component')
    .action(async (name: string, flags: InfoFlags) => (await import('./info.ts')).showRelease(name, flags));

  command('mirror', 'Copy a release and all its images, and print the imageContentSources that use the copy')
    .argument(...releaseArgument)
    .requiredOption('--to <registry/path>', 'where to copy to')
    .option('--extra-image <image>', "copy this too, such as the operator's image; repeatable", collect)
    .option('--without <components>', 'do not copy these components', collectList)
    .action(async (name: string, flags: MirrorFlags) =>
      (await import('./mirror.ts')).mirrorRelease(name, flags),
    );
}
