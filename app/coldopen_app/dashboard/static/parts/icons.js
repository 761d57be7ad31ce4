// Line icons on a 24-unit grid.

import { svg } from "../lib/dom.js";

const RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
const PATHS = {
  alert: `${RING}M12 7.5v5.5M12 16.5v.01`,
  back: "M15 5l-7 7 7 7",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  episodes: "M4 10v4M8 6v12M12 3v18M16 8v8M20 11v2",
  exit: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  grip: "M9 6v.01M15 6v.01M9 12v.01M15 12v.01M9 18v.01M15 18v.01",
  minus: "M5 12h14",
  operations: "M3 12h4l3-8 4 16 3-8h4",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  pencil: "M4 20l1-4L16.5 4.5l3 3L8 19zM14 7l3 3",
  pin: "M9 4h6l-.5 6 3.5 4H6l3.5-4zM12 14v7",
  play: "M8 5v14l11-7z",
  plus: "M12 5v14M5 12h14",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  retry: "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 3.5v5h-5",
  scissors:
    "M4 7a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M4 17a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0M8.5 8.5L20 17M8.5 15.5L20 7",
  search: "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l4.5 4.5",
  share:
    "M10 14a4.5 4.5 0 0 0 6.4 0l3-3A4.5 4.5 0 0 0 13 4.6l-1 1M14 10a4.5 4.5 0 0 0-6.4 0l-3 3a4.5 4.5 0 0 0 6.4 6.4l1-1",
  shows: "M5 4a15 15 0 0 1 15 15M5 11a8 8 0 0 1 8 8M5.5 18.5v.01",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  theme: `${RING}M12 3v18M12 8h8M12 12h9M12 16h8`,
  trash: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  wand: "M11 4l1.8 5.2L18 11l-5.2 1.8L11 18l-1.8-5.2L4 11l5.2-1.8zM19 16v5M16.5 18.5h5",
};

export const icon = (name) =>
  svg(
    `svg.icon.icon-${name}`,
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
