// A client with an etcd certificate connects to a gate's control port. The gate stops passing requests on, and says
// so with a line. It opens again when that connection ends, so an operator that dies leaves no gate closed.

/** After this long a gate opens whatever its holder does. It is well inside the API server's deadlines. */
export const maxHoldMs = 4000;
