// The trailer's card: its player, its clips and their history.

import { trailerSource } from "../lib/api.js";
import { h, view } from "../lib/dom.js";
import { clock, percent } from "../lib/format.js";
import { play, player, positionIn } from "../lib/player.js";
import { button, iconButton, playButton } from "../parts/controls.js";
import { toast } from "../parts/messages.js";
import { badge, card } from "../parts/panels.js";
import { clips } from "./clips.js";
import { fillTheRest, offerRunnersUp } from "./offers.js";
import { saveBar } from "./saving.js";

/** Plays the draft while there is one, and else what is published. */
function trailerPlayer({ id, which, draft, preview, signal }) {
  const track = () =>
    draft.unsaved ? preview.track() : { src: trailerSource(id, draft.edit.trailer, which) };
  const ready = () => draft.unsaved && preview.ready();
  const start = playButton(track, "the trailer", "primary", ready);
  async function oninput() {
    const seconds = slider.valueAsNumber;
    await ready();
    play(track(), seconds);
  }
  const slider = h("input", {
    type: "range",
    step: 1,
    "aria-label": "Place in the trailer",
    oninput: () => oninput().catch((error) => toast(error.message, "bad")),
  });
  const time = h("time.muted");

  function follow() {
    const seconds = positionIn(track().src) ?? 0;
    const length = Math.round(draft.unsaved ? preview.duration() : draft.edit.trailer.duration);
    start.ariaLabel = draft.unsaved ? "Play the draft" : "Play the trailer";
    start.disabled = !draft.clips.length;
    Object.assign(slider, { max: length, value: seconds, ariaValueText: clock(seconds) });
    slider.style.setProperty("--played", percent(slider.value / (length || 1)));
    time.textContent = `${clock(seconds)} / ${clock(length)}`;
  }

  for (const changing of [player, draft]) changing.addEventListener("change", follow, { signal });
  follow();
  return Object.assign(h(".trailer-player", start, slider, time), {
    focus: () => start.focus({ preventScroll: true }),
  });
}

function history({ draft, signal }) {
  const step = (name, label) => iconButton(name, label, () => draft[name]());
  const [undo, redo] = [step("undo", "Undo"), step("redo", "Redo")];
  function draw() {
    // Disabling would drop the focus at the last step.
    [undo.ariaDisabled, redo.ariaDisabled] = [!draft.canUndo, !draft.canRedo].map(String);
  }
  function onkeydown(event) {
    const name = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
    const typing = event.target.closest("input[type=search], textarea, dialog");
    if (!name || typing || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    draft[name]();
  }
  addEventListener("keydown", onkeydown, { signal });
  draft.addEventListener("change", draw);
  draw();
  return [undo, redo];
}

/** Returns the trailer's card, and the bar that goes at the foot of the page. */
export function editor(episode, reveal) {
  const { draft, editable, preview, publishing, remake } = episode;
  const playing = trailerPlayer(episode);
  const state = view("span", (unsaved) => unsaved && badge("warn", "Draft"));
  const adding = view(".actions", ({ offers }) => [
    button("Fill around the pins", () => fillTheRest(episode), {
      symbol: "wand",
      title: "Keeps the pinned clips, and has Coldopen choose the rest",
    }),
    offers > 0 &&
      button(["Add a runner-up", h("small.muted", offers)], () => void offerRunnersUp(episode), {
        symbol: "plus",
      }),
  ]);
  const quiet = (label, action, title) => button(label, action, { kind: "quiet", title });
  const versions = view(".actions.versions", ({ unsaved, edited, can_undo }) => [
    !unsaved && can_undo && quiet("Undo the last save", publishing.undo),
    !unsaved && edited && quiet("Back to automatic", publishing.reset),
    remake && quiet("Choose the clips afresh", remake, "With today’s models and settings"),
  ]);

  function draw() {
    const { unsaved, edit } = draft;
    state.show(unsaved);
    adding.show({ offers: draft.runnersUp.length });
    versions.show({ unsaved, edited: edit.edited, can_undo: edit.can_undo });
  }
  draft.addEventListener("change", draw);
  draw();

  const element = card(
    "Trailer",
    h(".actions", state, editable && history(episode)),
    playing,
    clips(episode, reveal),
    editable && [
      h("small.muted", "Select a clip’s words to trim or strike them."),
      adding,
      versions,
    ],
  );
  element.classList.add("trailer");
  const playDraft = () => playButton(preview.track, "the unsaved edit", "plain", preview.ready);
  return [element, editable && saveBar(episode, playDraft(), playing.focus)];
}
