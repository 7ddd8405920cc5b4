// A router's configuration holds nothing of any cluster. Names, addresses and ranges are all in its table, which is
// replaced while it runs. So it never reloads, drops no connection for a change, and keeps no old process around.
import { tcpDefaults } from './haproxy-defaults.ts';
import { headerLayouts, idLength } from './proxy-header.ts';

export const routerPorts = { public: 8443, private: 8444, admin: 9443, health: 9444 };

/** A client that offers this by ALPN goes to the tunnel of its listener, if that has one. */
export const tunnelProtocol = 'konnectivity-server';

export interface RouterFiles {
  table: string;
  /** Its key is beside it, in `tls.key`. */
  cert: string;
  /** A folder that it may write to. */
  sockets: string;
}

export interface ConnectionLimits {
  total: number;
  /** So that one cluster cannot lock the others out. */
  perService: number;
}

// A header of exactly this shape has no room for a second ID, so the `proxied` front end will find the same one.
function idRules(): string[] {
  return Object.values(headerLayouts).map(({ start, addressBytes, tag }) => {
    const tagAt = start.length + addressBytes;
    const idAt = tagAt + tag.length;
    const has = (at: number, bytes: Buffer): string =>
      `{ req.payload(${at},${bytes.length}) -m bin ${bytes.toString('hex')} }`;
    return `tcp-request content set-var-fmt(sess.id) id/%[req.payload(${idAt},${idLength})] if ${has(0, start)} ${has(tagAt, tag)} { req.len ge ${idAt + idLength} }`;
  });
}

/** For HAProxy 2.6 or newer. `POD_IP` must be in its environment. */
export function haproxyConfig(
  { table, cert, sockets }: RouterFiles,
  { total, perService }: ConnectionLimits,
): string {
  const address = (port: number): string => `"\${POD_IP}:${port}"`;
  return `global
  # HAProxy takes as many connections as this allows, or as the container's own limit does.
  fd-hard-limit ${2 * total + 100}
  nbthread 2
  log stdout format raw daemon
  ssl-load-extra-files key
  ssl-load-extra-del-ext
  stats socket ${sockets}/admin.sock level admin

${tcpDefaults}

frontend health
  mode http
  timeout client 10s
  bind ${address(routerPorts.health)}
  monitor-uri /haproxy_ready
  .if feature(PROMEX)
  http-request use-service prometheus-exporter if { path /metrics }
  .endif

listen admin
  timeout client 10s
  # A port-forward arrives on loopback.
  bind ${address(routerPorts.admin)},127.0.0.1:${routerPorts.admin} ssl crt ${cert} ca-file ${cert} verify required
  server self unix@${sockets}/admin.sock

frontend clients
  bind ${address(routerPorts.public)} name public
  bind ${address(routerPorts.private)} name private
  log global
  log-format "refused %ci:%cp, which asked for %[var(sess.to)]"
  option dontlognull
  acl proxied var(sess.id) -m found
  acl routed var(sess.to) -m found
  tcp-request inspect-delay 10s
  ${idRules().join('\n  ')}
  tcp-request content reject unless proxied or { req.ssl_hello_type 1 }
  tcp-request content set-var-fmt(sess.name) %[so_name]/%[req.ssl_sni,lower] if !proxied { req.ssl_sni -m found }
  tcp-request content set-var-fmt(sess.protocol) tunnel/%[so_name] if !proxied { req.ssl_alpn -m str ${tunnelProtocol} }
  tcp-request content set-var-fmt(sess.any) %[so_name]/*
  tcp-request content set-var(sess.to) var(sess.id),map_str(${table})
  tcp-request content set-var(sess.to) var(sess.name),map_str(${table})
  tcp-request content set-var(sess.to) var(sess.protocol),map_str(${table})
  tcp-request content set-var(sess.to) var(sess.any),map_str(${table}) unless proxied or routed
  tcp-request content reject unless routed
  # Here src is still the connection's own, whatever a PROXY header claims.
  tcp-request content set-var-fmt(sess.from) from/%[var(sess.to)]/%[src,hex,length]/%[src,hex]
  tcp-request content reject unless { var(sess.from),map_beg(${table}) -m found }
  stick-table type string len 64 size 100k expire 1m store conn_cur
  tcp-request content track-sc0 var(sess.to)
  tcp-request content reject if { sc0_conn_cur gt ${perService} }
  tcp-request content set-log-level silent
  use_backend unwrap if proxied
  default_backend cluster

# HAProxy takes a PROXY header off only at a listener that always expects one.
backend unwrap
  server self unix@${sockets}/proxied.sock

frontend proxied
  bind unix@${sockets}/proxied.sock accept-proxy
  tcp-request content set-var-fmt(sess.id) id/%[fc_pp_unique_id]
  tcp-request content set-var(sess.to) var(sess.id),map_str(${table})
  tcp-request content reject unless { var(sess.to) -m found }
  default_backend cluster

backend cluster
  tcp-request content set-dst var(sess.to),field(1,_)
  tcp-request content set-dst-port var(sess.to),field(2,_)
  server service 0.0.0.0:0
`;
}
