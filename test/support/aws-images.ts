// moto has no public images of other accounts, so these are answered in front of it.
import type { AwsCall } from './aws-calls.ts';
import type { Answer } from './cloud-endpoint.ts';
import type { Moto } from './moto.ts';

export interface Image {
  id: string;
  name: string;
  owner: string;
  architecture: string;
  rootDevice: string;
}

export function flatcarImage(id: string, version: string, architecture = 'x86_64'): Image {
  const name = `Flatcar-stable-${version}${architecture === 'arm64' ? '-arm64' : ''}-hvm`;
  return { id, name, owner: '075585003325', architecture, rootDevice: '/dev/xvda' };
}

export const flatcar = {
  amd64: flatcarImage('ami-0f1a7ca2000000001', '4230.2.4'),
  arm64: flatcarImage('ami-0f1a7ca2000000002', '4230.2.4', 'arm64'),
};

/** What EC2 would say to DescribeImages if it had these. */
export function describeImages({ params }: AwsCall, images: Image[]): Answer {
  const values = (prefix: string): string[] =>
    Object.entries(params).flatMap(([key, value]) => (key.startsWith(prefix) ? value : []));
  const filter = (name: string): string[] => {
    const key = Object.keys(params).find((each) => /^Filter\.\d+\.Name$/.test(each) && params[each] === name);
    return key ? values(key.replace('Name', 'Value')) : [];
  };
  const matches = (patterns: string[], value: string): boolean =>
    patterns.length === 0 ||
    patterns.some((each) => new RegExp(`^${each.replaceAll('*', '.*')}$`).test(value));
  const items = images
    .filter(({ id, owner }) => matches(values('ImageId.'), id) && matches(values('Owner.'), owner))
    .filter(({ name }) => matches(filter('name'), name))
    .filter(({ architecture }) => matches(filter('architecture'), architecture))
    .map(
      ({ id, name, architecture, rootDevice }) => `<item>
        <imageId>${id}</imageId><name>${name}</name><imageState>available</imageState>
        <architecture>${architecture}</architecture><rootDeviceName>${rootDevice}</rootDeviceName>
        <blockDeviceMapping><item>
          <deviceName>${rootDevice}</deviceName><ebs><volumeSize>13</volumeSize></ebs>
        </item></blockDeviceMapping>
      </item>`,
    );
  return {
    status: 200,
    body: `<DescribeImagesResponse><imagesSet>${items.join('')}</imagesSet></DescribeImagesResponse>`,
  };
}

/** For `moto.intercept`: Flatcar is published, and all else goes on to moto. */
export const withFlatcar: NonNullable<Moto['intercept']> = (call, forward) =>
  call.action === 'ec2:DescribeImages' ? describeImages(call, Object.values(flatcar)) : forward();
