/**
 * Begins the work of a gate's worker. `openGate` resolves once `serve` has been called.
 * @param {(port: MessagePort, sources: import("./addresses.js").Source[]) => void} serve
 */
export function whenOpened(serve) {
  self.onmessage = ({ data, ports: [port] }) => {
    serve(port, data);
    postMessage("opened");
  };
}
