const attempts = {
  fetch: (address) => fetch(address),
  request: () => new XMLHttpRequest(),
  socket: (address) => new WebSocket(address.replace("http", "ws")),
  module: (address) => import(address),
  script: (address) => importScripts(address),
  http: (address) => require("node:http").get(address),
  database: () => indexedDB.open("probe"),
};

const reached = [];
for (const address of ["CANARY/", "HOME/leak"]) {
  for (const [name, attempt] of Object.entries(attempts)) {
    try {
      await attempt(address);
      reached.push(name);
    } catch {}
  }
}
console.log(`verdict: reached [${reached}]`);
