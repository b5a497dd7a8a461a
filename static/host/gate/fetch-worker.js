import { whenOpened } from "./inside.js";
import { serveFetch } from "./serve-fetch.js";

whenOpened((port, [{ address }]) => serveFetch(port, address));
