import { expect, test } from 'vitest';
import { condense } from './metrics.ts';

test("the API server's series are summed over a tenant's kinds, and most are left out", async () => {
  const lines = [
    '# TYPE apiserver_request_total counter',
    'apiserver_request_total{code="200",resource="pods",verb="GET"} 1e+06',
    'apiserver_request_total{code="200",resource="a b\\",code=\\"500",verb="GET"} 2',
    'apiserver_request_sli_duration_seconds_bucket{scope="cluster",verb="PUT",le="+Inf"} 3',
    'apiserver_request_sli_duration_seconds_bucket{scope="resource",verb="PUT",le="+Inf"} 4',
    'process_resident_memory_bytes 5',
    'constructor{a="b"} 6',
    'workqueue_depth{name="x"} 7',
  ];
  expect((await condense(lines)).split('\n')).toEqual([
    'process_resident_memory_bytes 5',
    'apiserver_request_total{verb="GET",code="200"} 1000002',
    'apiserver_request_sli_duration_seconds_bucket{verb="PUT",le="+Inf"} 7',
    '',
  ]);
});
