// Publishing a draft, and what happens when the trailer has been changed elsewhere.

import { call, get } from "../lib/api.js";
import { h, view } from "../lib/dom.js";
import { button } from "../parts/controls.js";
import { modal, toast } from "../parts/messages.js";
import { holdsAd } from "./corrections.js";

const TOLERANCE = 0.1; // By which a trailer may miss the length that was asked for.

export function verdict({ draft, wanted }) {
  const [seconds, most] = [draft.seconds(), draft.edit.limits.max_seconds];
  if (!draft.clips.length) return ["bad", "Add at least one clip."];
  if (seconds > most) return ["bad", `Too long: an edit may last ${most} s.`];
  const off = Math.round(seconds - wanted);
  return Math.abs(off) > TOLERANCE * wanted
    ? ["warn", `${Math.abs(off)} s ${off > 0 ? "over" : "under"} the ${wanted} s asked for`]
    : ["good", `Near the ${wanted} s asked for`];
}

/** Resolves to "mine", "theirs" or nothing. */
function chooseVersion({ draft, words }) {
  const version = (title, texts) =>
    h(
      "section.stack.tight",
      { "aria-label": title },
      h("h3", title),
      h(
        "ol.version",
        texts.map((text) => h("li", { dir: "auto" }, h("p.excerpt", text))),
      ),
    );
  const [theirs, mine] = [draft.edit.clips, draft.pieces].map((clips) =>
    clips.map((clip) => words.said(clip.words)),
  );
  return modal("This trailer was changed elsewhere", (close) => [
    h("p.muted", "Whichever you keep, Undo can bring the other back."),
    h(".pair", version("Published now", theirs), version("Your draft", mine)),
    h(
      ".actions",
      button("Keep the published one", () => close("theirs")),
      button("Publish mine", () => close("mine"), { kind: "primary" }),
    ),
  ]);
}

/** `save()` resolves to whether the published trailer is now the one on the page. */
export function publisher(episode) {
  const { draft, analysis, path, which, refresh } = episode;

  /** Resolves to false, with the newer edit taken in, if `version` is out of date. */
  async function send(method, suffix, version, json) {
    const asked = draft.clips;
    draft.saving = true;
    draft.announce();
    try {
      const headers = { "If-Match": `"${version}"` };
      const edit = await call(method, `${path}/edit${suffix}`, { json, headers, query: which });
      // What was changed while the trailer rendered is the start of the next edit.
      draft.base = edit.version;
      if (edit.analysis === analysis.id) draft.rebase(edit, asked !== draft.clips);
      return true;
    } catch (error) {
      if (error.status !== 412) throw error;
      const edit = await get(`${path}/edit`, which);
      if (edit.analysis === analysis.id) draft.rebase(edit);
      return false;
    } finally {
      draft.saving = false;
      draft.announce();
      await refresh();
    }
  }

  async function save(version = draft.base) {
    if (draft.saving) return false;
    if (await send("PUT", "", version, { analysis: analysis.id, clips: draft.pieces })) {
      toast("Saved and published.");
      return true;
    }
    const keep = await chooseVersion(episode);
    if (keep === "theirs") draft.discard();
    return keep === "mine" ? save(draft.edit.version) : Boolean(keep);
  }

  const step = (method, suffix, done) => async () => {
    if (draft.saving) return;
    if (await send(method, suffix, draft.base)) toast(done);
    else toast("Nothing was undone: the trailer had been changed elsewhere. Here it is.", "bad");
  };

  /** Runs `action` on what is published, once any unsaved changes have been decided on. */
  async function whenPublished(action) {
    if (!draft.unsaved) return action();
    const choice = await modal("Your changes are not saved", (close) => [
      h("p.muted", "What you share or download is the trailer as it was last saved."),
      h(
        ".actions",
        button("Go on without them", () => close("old")),
        verdict(episode)[0] !== "bad" &&
          button("Save first", () => close("new"), { kind: "primary" }),
      ),
    ]);
    if (choice === "old" || (choice === "new" && (await save()))) return action();
  }

  return {
    save: () => save(),
    undo: step("POST", "/undo", "The trailer before that save is published again."),
    reset: step("DELETE", "", "The automatic trailer is published again."),
    whenPublished,
  };
}

/** Shown while there are unsaved changes. `settled()` is called when they are gone. */
export function saveBar(episode, playDraft, settled) {
  const { draft, publishing } = episode;
  const length = view(".length", ({ seconds, tone, text, ad, overtaken }) => [
    h("strong", `${seconds} s`),
    h(
      "div",
      h(`p.${tone}`, text),
      ad && h("p.warn", "A clip holds an ad."),
      overtaken && h("p.warn", "The published trailer has changed meanwhile."),
    ),
  ]);
  const then = (action) => async () => {
    await action();
    if (!draft.unsaved) settled();
  };
  const saving = button("Save", then(publishing.save), { kind: "primary", symbol: "check" });
  const discarding = button(
    "Discard",
    then(() => draft.discard()),
  );
  const bar = h(
    ".save-bar",
    { role: "region", "aria-label": "Unsaved edit" },
    length,
    h(".actions", playDraft, discarding, saving),
  );
  length.role = "status";

  function draw() {
    const [tone, text] = draft.saving ? ["plain", "Publishing…"] : verdict(episode);
    const ad = draft.clips.some(({ first, stop }) => holdsAd(episode, [first, stop]));
    bar.hidden = !draft.unsaved;
    saving.disabled = tone === "bad";
    discarding.disabled = draft.saving; // The request cannot be called back.
    length.show({
      seconds: Math.round(draft.seconds()),
      tone,
      text,
      ad,
      overtaken: draft.overtaken,
    });
  }

  draft.addEventListener("change", draw);
  draw();
  return bar;
}
