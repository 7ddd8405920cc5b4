// The folders under src/, top layer first. A file may import from its own row and from those below it.
const layers = [
  ['cli', 'console'],
  ['sandbox'],
  ['controllers', 'servers'],
  ['backup', 'monitoring', 'diagnosis'],
  ['platforms'],
  ['control-plane', 'guest', 'node-config', 'install'],
  ['release', 'pki', 'etcd', 'router', 'sleep'],
  ['api'],
  ['kube', 'oci'],
];

const inside = (folders) => `^src/(${folders.join('|')})/`;

const downwardOnly = layers.slice(1).map((row, above) => ({
  name: `${row.join('-and-')}-imports-upward`,
  from: { path: inside(row) },
  to: { path: inside(layers.slice(0, above + 1).flat()) },
}));

export default {
  forbidden: [
    ...downwardOnly,
    { name: 'folder-has-no-layer', from: { path: '^src/', pathNot: inside(layers.flat()) }, to: {} },
    { name: 'source-imports-tests-or-scripts', from: { path: '^src/' }, to: { path: '^(test|scripts)/' } },
    { name: 'cycle', from: {}, to: { circular: true } },
  ].map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    exclude: '\\.test\\.ts$',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
  },
};
