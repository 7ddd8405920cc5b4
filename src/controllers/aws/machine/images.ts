import { DescribeImagesCommand, type Image, paginateDescribeImages } from '@aws-sdk/client-ec2';
import { allOf, type Aws } from '../../../platforms/aws/aws.ts';
import { unless } from '../../../platforms/aws/errors.ts';
import { invalidImage, Obstacle } from './failures.ts';

/** The account that publishes Flatcar. Anyone can publish an image of the same name. */
const flatcarOwner = '075585003325';

const fix = 'Set spec.platform.aws.ami to';

function architectureOf(arch: string): string {
  return arch === 'amd64' ? 'x86_64' : arch;
}

/** Undefined if it does not exist, or has been withdrawn. */
export async function findImage({ ec2 }: Aws, id: string): Promise<Image | undefined> {
  // A filter would miss an image that is deprecated, which can still be launched.
  const reply = await unless(ec2.send(new DescribeImagesCommand({ ImageIds: [id] })), /^InvalidAMIID/);
  return reply?.Images?.find(({ State }) => State === 'available');
}

export async function requireImage(aws: Aws, id: string, arch: string): Promise<Image> {
  const image = await findImage(aws, id);
  if (!image)
    throw new Obstacle(
      invalidImage,
      `the image ${id} is not available to the account in ${aws.region}. ${fix} one that is`,
    );
  if (image.Architecture !== architectureOf(arch))
    throw new Obstacle(
      invalidImage,
      `the image ${id} is not for ${arch}, the pool's arch. ${fix} one that is`,
    );
  return image;
}

/** By version, since an older release can be published again, or reach a region late. */
export async function newestFlatcar(aws: Aws, arch: string): Promise<string> {
  const Filters = [
    { Name: 'name', Values: ['Flatcar-stable-*-hvm'] },
    { Name: 'architecture', Values: [architectureOf(arch)] },
    { Name: 'state', Values: ['available'] },
  ];
  const pages = paginateDescribeImages({ client: aws.ec2 }, { Owners: [flatcarOwner], Filters });
  const [newest] = (await allOf(pages, (page) => page.Images))
    .flatMap(({ ImageId: id = '', Name = '' }) => {
      const version = /^Flatcar-stable-(\d+\.\d+\.\d+)(-arm64)?-hvm$/.exec(Name)?.[1];
      return version && /^ami-[\da-f]{8,32}$/.test(id) ? { id, version } : [];
    })
    .toSorted((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
  if (newest) return newest.id;
  throw new Obstacle(
    invalidImage,
    `Flatcar's account has no stable image for ${arch} in ${aws.region}. ${fix} an image that runs Ignition`,
  );
}
