import { group } from './names.ts';

export const version = 'v1beta1';

export const apiVersion = `${group}/${version}`;
