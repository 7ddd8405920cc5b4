/** The answer of `kubectl auth can-i`. It exits with 1 for "no" and for errors alike, so this asks for the review itself. */
export async function canI(
  kubectl: (args: string[], input: string) => Promise<string>,
  as: string[],
  verb: string,
  resource: string,
  rest: object = {},
): Promise<boolean> {
  const review = {
    apiVersion: 'authorization.k8s.io/v1',
    kind: 'SelfSubjectAccessReview',
    spec: { resourceAttributes: { verb, resource, ...rest } },
  };
  const path = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
  return JSON.parse(await kubectl([...as, 'create', `--raw=${path}`, '-f', '-'], JSON.stringify(review)))
    .status.allowed;
}
