import { object } from '../fields.ts';
import { imageName } from '../formats.ts';

export const release = object('The version to run. Changing it starts an upgrade.', {
  image: imageName('A built-in release, such as kubernetes:1.34.3, or a release image.'),
});
