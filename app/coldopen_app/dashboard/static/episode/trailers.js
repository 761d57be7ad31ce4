// An episode's trailers: choosing the one to work on, adding one and removing one.

import { call, post } from "../lib/api.js";
import { h, view } from "../lib/dom.js";
import { capital, count } from "../lib/format.js";
import { mayWrite } from "../lib/session.js";
import { button, formDialog, tabs, trailerFields } from "../parts/controls.js";
import { confirmed } from "../parts/messages.js";
import { forgetDrafts } from "./draft.js";

export const nameOf = ({ options: { style, soundbite, seconds } }) =>
  `${capital(style)}${soundbite > 1 ? ` ${soundbite}` : ""}, ${seconds} s`;

/** What a remake came to, given the episode's main job before it and after. */
export function remakeReport(earlier, { trailer, automatic, edited }) {
  const [before, after] = [earlier.automatic ?? earlier.trailer, automatic ?? trailer];
  const old = new Set(before.clips.map(({ text }) => text));
  const fresh = after.clips.filter(({ text }) => !old.has(text)).length;
  const outcome =
    fresh || after.clips.length !== old.size
      ? `Coldopen chose ${count(after.clips.length, "clip")}, ${fresh} of them new.`
      : "Coldopen chose the same clips again. For others, use “Fill around the pins”.";
  return edited ? `${outcome} Your edit stays published until you go back to automatic.` : outcome;
}

/** `open(id)` shows an added trailer, or with no id the episode's own. */
export function trailerTabs(id, open) {
  const path = `v1/episodes/${id}/trailers`;

  async function submit({ style, seconds }) {
    const job = await post(path, { style, seconds: Number(seconds) });
    await open(job.role === "added" ? job.id : null);
  }
  const add = () =>
    void formDialog(
      "Add a trailer",
      submit,
      trailerFields({ style: "highlights", seconds: 30 }, false),
      null,
      "Make it",
    );

  async function remove({ key, name }) {
    const consequence = `“${name}” is removed with its edits, and its addresses stop working.`;
    if (!(await confirmed("Remove this trailer?", consequence, "Remove the trailer"))) return;
    await call("DELETE", `${path}/${key}`);
    forgetDrafts(id, key);
    await open(null);
  }

  const element = view(".actions.trailer-tabs", ({ trailers, chosen, addable }) => [
    tabs(
      "Trailers",
      Object.fromEntries(
        trailers.map(({ key, name, note }) => [key, [name, note && h("small.muted", ` ${note}`)]]),
      ),
      chosen,
      (key) => open(key === "main" ? null : key),
    ),
    addable && button("Add a trailer", add, { kind: "quiet", symbol: "plus" }),
    mayWrite() &&
      chosen !== "main" &&
      button("Remove this one", () => remove(trailers.find(({ key }) => key === chosen)), {
        kind: "quiet",
        symbol: "trash",
      }),
  ]);

  const draw = element.show;
  element.show = (jobs, chosen, { source_kept }) =>
    draw({
      chosen: chosen ?? "main",
      addable: source_kept && mayWrite(),
      trailers: jobs.map((job) => ({
        key: job.role === "main" ? "main" : job.id,
        name: nameOf(job),
        note: job.status !== "done" && job.status,
      })),
    });
  return element;
}
