import { html } from "./preact.js";

/** Outlines on a 16 by 16 grid. */
const paths = {
  alert: "M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5v.1",
  bell: "M2.8 11.5h10.4L12 9.7V6.2a4 4 0 0 0-8 0v3.5zM6.5 13.8h3",
  bolt: "M9 1.8 3.2 9.2h4.3l-.5 5 5.8-7.4H8.5z",
  box: "M2 2.5h12v3H2zM3 5.5v8h10v-8M6.5 8.5h3",
  bookmark: "M4 2h8v12l-4-3-4 3z",
  branch:
    "M4.5 2v8.5M4.5 10.5a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6M11.5 2.5a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6M11.5 6.1c0 3-3 3.2-7 3.2",
  check: "m3.5 8.5 3 3 6-7",
  chart: "M2.5 2v11.5H14M5.5 11V8M8.7 11V4M12 11V6.5",
  chat: "M2 3h12v8H7l-3 2.5V11H2z",
  chevron: "m6 3.5 4.5 4.5L6 12.5",
  chip: "M4 4h8v8H4zM6.5 1.5V4M9.5 1.5V4M6.5 12v2.5M9.5 12v2.5M1.5 6.5H4M1.5 9.5H4M12 6.5h2.5M12 9.5h2.5",
  close: "m4 4 8 8M12 4l-8 8",
  clock: "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 4.8V8l2.2 1.4",
  compress: "M2.5 8h11M5.5 2.5 8 5l2.5-2.5M5.5 13.5 8 11l2.5 2.5",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  down: "M8 3v10M4 9l4 4 4-4",
  diff: "M8 2v6M5 5h6M5 12.5h6",
  download: "M8 2v8M4.5 6.5 8 10l3.5-3.5M2.5 13.5h11",
  expand: "M9.5 2.5h4v4M13.5 2.5 9 7M6.5 13.5h-4v-4M2.5 13.5 7 9",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8M8 6.2a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6",
  file: "M9 1.8H3.5v12.4h9V5.3zM9 1.8v3.5h3.5",
  "file-plus": "M7 14.2H3.5V1.8H9l3.5 3.5v2.2M9 1.8v3.5h3.5M11.8 9.8v4.4M9.6 12H14",
  folder: "M1.8 4a1 1 0 0 1 1-1H6l1.5 1.8h5.7a1 1 0 0 1 1 1V12a1 1 0 0 1-1 1H2.8a1 1 0 0 1-1-1z",
  "folder-plus": "M7.5 13H2.8a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1H6l1.5 1.8h5.7a1 1 0 0 1 1 1v2M12.3 9.8v4.4M10.1 12h4.4",
  image: "M2 3h12v10H2zM2 11l3.5-3.5 3 3 2-2L14 12M10.5 5.8v.1",
  info: "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 7.5V11M8 5v.1",
  more: "M3 7.5v1M8 7.5v1M13 7.5v1M2.5 8h1M7.5 8h1M12.5 8h1",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  pencil: "m11 2.3 2.7 2.7-8 8-3.4.7.7-3.4zM9.3 4 12 6.7",
  play: "M5 3.2v9.6L12.5 8z",
  plus: "M8 3v10M3 8h10",
  reload: "M13.3 9A5.4 5.4 0 1 1 12.5 5M13 2v3.3H9.7",
  search: "M7 2.3a4.7 4.7 0 1 0 0 9.4 4.7 4.7 0 0 0 0-9.4M10.5 10.5l3.3 3.3",
  send: "M8 13V3M4 7l4-4 4 4",
  settings:
    "M2 4.5h6.5M12.5 4.5H14M2 11.5h1.5M7.5 11.5H14M10.5 2.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M5.5 9.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  shield: "M8 1.8 13.2 3.6v4c0 3.2-2.2 5.4-5.2 6.6-3-1.2-5.2-3.4-5.2-6.6v-4z",
  sidebar: "M2 4a1 1 0 0 1 1-1h10a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1zM6.2 3v10",
  spinner: "M8 2.5A5.5 5.5 0 1 1 2.5 8",
  stop: "M4.5 4.5h7v7h-7z",
  table: "M2 3h12v10H2zM2 6.5h12M2 9.8h12M6 3v10",
  thought: "M6 14h4M5.8 11.5c0-2-2-2.5-2-5.3a4.2 4.2 0 0 1 8.4 0c0 2.8-2 3.3-2 5.3z",
  tool: "m3 4.5 3.5 3.5L3 11.5M8.5 12H13",
  trash: "M2.5 4.3h11M6 4.3V2.3h4v2M4 4.3l.6 9.4h6.8l.6-9.4",
  upload: "M8 10V2M4.5 5.5 8 2l3.5 3.5M2.5 13.5h11",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {{name: IconName}} props */
export function Icon({ name }) {
  return html`<svg class="icon icon-${name}" viewBox="0 0 16 16" aria-hidden="true"><path d=${paths[name]} /></svg>`;
}
