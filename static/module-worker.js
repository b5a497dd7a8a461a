// The worker of any Go module that needs nothing of the browser.
import { serveGo } from "./host/module-server.js";

serveGo({ reserve: 2 ** 27 });
