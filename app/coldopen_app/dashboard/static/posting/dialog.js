// What a finished trailer needs before it is posted: video, music, soundbites, an editor's files.

import { get, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { titleOf } from "../lib/format.js";
import { pause } from "../lib/player.js";
import { downloadLink, field, tabs } from "../parts/controls.js";
import { modal } from "../parts/messages.js";
import { notice } from "../parts/panels.js";
import { soundbites } from "./soundbites.js";
import { trailerSound } from "./sounds.js";
import { videos } from "./videos.js";

function editorFiles({ at, name }) {
  const link = (label, resource) => downloadLink(label, at(resource), `${name} - ${resource}`);
  const parts = link("Clips and markers", "handoff.zip");
  const handles = h("input", { type: "number", min: 0, max: 10, step: "any", value: 2 });
  handles.oninput = () =>
    handles.reportValidity() && (parts.href = at("handoff.zip", { handles: handles.value }));
  return [
    h("p.muted", "The saved trailer in other formats, cut again from the episode."),
    h(".actions", link("WAV", "trailer.wav"), link("M4A", "trailer.m4a")),
    h("p.muted", "For an audio editor: each clip as WAV, and the cuts for Audacity and Reaper."),
    h(".sound", field("Seconds to spare", handles), parts),
  ];
}

const PANES = {
  video: ["Video", videos],
  sound: ["Music", trailerSound],
  soundbites: ["Soundbites", soundbites],
  files: ["Files", editorFiles],
};

/** `trailer` is the id of an added one, if any. `changed()` follows a change to the trailers. */
export async function posting(id, trailer, changed) {
  const path = `v1/episodes/${id}`;
  const episode = await get(path);
  const about = {
    path,
    changed,
    name: titleOf(episode).slice(0, 120),
    at: (resource, query) => withQuery(`${path}/${resource}`, { ...query, trailer }),
  };
  const pane = h(".stack");
  let life = new AbortController();

  async function open(name) {
    life.abort();
    const { signal } = (life = new AbortController());
    let content = notice("plain", "This needs the episode’s audio, which is no longer kept.");
    try {
      if (name === "video" || episode.source_kept) content = await PANES[name][1](about, signal);
    } catch (error) {
      content = notice("bad", error.message);
    }
    if (!signal.aborted) fill(pane, content);
  }

  const labels = Object.fromEntries(Object.entries(PANES).map(([name, [label]]) => [name, label]));
  await open("video");
  modal("Get it ready to post", () =>
    h(".stack.posting", tabs("What to make", labels, "video", open), pane),
  ).then(() => {
    life.abort();
    pause();
  });
}
