// The views of documents bring their styles along, so that a first visit does without them.
import { loadStyles } from "../lazy.js";

await loadStyles("documents.css");
