/** For passing on connections that may be idle for hours, as a watch or an exec is. */
export const tcpDefaults = `defaults
  mode tcp
  option tcpka
  timeout connect 10s
  timeout client 24h
  timeout server 24h
  timeout client-fin 30s
  timeout server-fin 30s`;
