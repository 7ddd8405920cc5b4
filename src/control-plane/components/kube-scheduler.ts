import { certificates } from '../certificates.ts';
import type { Component } from '../component.ts';
import { kubeconfigs } from '../credentials.ts';
import { settingFlags } from '../setting-flags.ts';
import { apiClient } from './api-client.ts';
import { kubeApiserver } from './kube-apiserver.ts';

const client = apiClient({
  port: 10259,
  kubeconfig: kubeconfigs.scheduler,
  serving: certificates.schedulerServer,
});

export const kubeScheduler: Component = {
  name: 'kube-scheduler',
  needs: [kubeApiserver],
  render: ({ release, spec }) => ({
    containers: [
      {
        name: 'kube-scheduler',
        image: release.images['kube-scheduler'],
        command: ['/usr/local/bin/kube-scheduler', ...client.flags, ...settingFlags({ spec, release })],
        mounts: client.mounts,
        ports: client.ports,
        health: { ...client.health, live: '/livez', ready: '/readyz' },
        requests: { cpu: '10m', memory: '40Mi' },
      },
    ],
  }),
};
