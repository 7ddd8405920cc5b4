import { group } from './names.ts';

const version = 'v1beta1';

export const apiVersion = `${group}/${version}`;
