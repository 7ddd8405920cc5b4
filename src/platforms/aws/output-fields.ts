// The fields of the JSON files that the AWS commands print and read.
import * as z from 'zod';

export const text = z.string().trim();
export const id = text.regex(/^[!-~]+$/);
