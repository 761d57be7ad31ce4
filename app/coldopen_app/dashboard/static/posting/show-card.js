// A show's own sound and its videos, for the whole catalogue.

import { call, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { mayWrite } from "../lib/session.js";
import { button, form } from "../parts/controls.js";
import { toast } from "../parts/messages.js";
import { notice } from "../parts/panels.js";
import { soundFields, soundsIn } from "./sounds.js";
import { ASPECTS, pictureField } from "./videos.js";

async function settings(show, signal, changed) {
  const path = `v1/shows/${show.id}`;
  const values = () => {
    const data = new FormData(element);
    const fields = Object.fromEntries(data);
    return { ...soundsIn(fields), videos: data.getAll("videos"), picture: fields.picture };
  };

  /** Only what was changed here is sent, as the rest may since have been changed elsewhere. */
  async function save() {
    const now = values();
    const differs = ([name, value]) => String(value) !== String(saved[name]);
    await call("PATCH", path, { json: Object.fromEntries(Object.entries(now).filter(differs)) });
    saved = now;
  }

  async function catchUp() {
    await save();
    toast(`${count((await post(`${path}/videos`)).queued, "video")} will be made.`);
    await changed();
  }

  const shape = ([value, label]) =>
    h(
      "label.check",
      h("input", { name: "videos", type: "checkbox", value, checked: show.videos.includes(value) }),
      `A video in ${label}`,
    );
  const element = form(
    () => save().then(() => toast("Sound and video saved.")),
    h(
      "fieldset.stack",
      { disabled: !mayWrite() },
      await soundFields(show, signal),
      h(".stack.tight", Object.entries(ASPECTS).map(shape)),
      pictureField(show.picture),
      mayWrite() &&
        h(
          ".actions",
          h("button.button.primary", "Save sound and video"),
          button("Make missing videos", catchUp),
        ),
      h("small.muted", "New trailers get these. To give the others the sound, remake them."),
    ),
  );
  let saved = values();
  return element;
}

/** `changed()` follows whatever queues work. */
export function soundAndVideo(show, signal, changed) {
  const holder = h("div");
  settings(show, signal, changed).then(
    (element) => fill(holder, element),
    (error) => fill(holder, notice("bad", error.message)),
  );
  return holder;
}
