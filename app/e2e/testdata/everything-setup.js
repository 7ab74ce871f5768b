// Loaded before server-everything, which has no setting for either of these.
import { Server } from "node:net";

// Its resources say when they were read, which would make no two replies alike.
Date.prototype.toLocaleTimeString = () => "noon";

// It would listen on every interface. The test hands it a socket on loopback, which also outlasts a restart.
const listen = Server.prototype.listen;
Server.prototype.listen = function (/** @type {unknown} */ _port, /** @type {() => void} */ ready) {
  return listen.call(this, { fd: 3 }, ready);
};
