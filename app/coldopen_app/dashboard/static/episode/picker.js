// Selecting words, by mouse, finger or keyboard, in the transcript or in a clip.

import { h } from "../lib/dom.js";

const numberOf = (span) => Number(span.dataset.word);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/**
 * `area` holds spans with `data-word`. `bounds()` is the range that can be selected,
 * `changed(range)` hears of each selection or null, and `keys` maps keys to actions on it.
 */
export function picker(area, { words, bounds, changed, keys, signal, reveal = () => {} }) {
  let [anchor, head, touched] = [null, null, false];
  const spoken = h(".unseen", { role: "status" });
  const spans = () => [...area.querySelectorAll("[data-word]")];
  const range = () =>
    anchor === null ? null : [Math.min(anchor, head), Math.max(anchor, head) + 1];

  function paint() {
    const [first, stop] = range() ?? [0, 0];
    for (const span of spans())
      span.classList.toggle("picked", numberOf(span) >= first && numberOf(span) < stop);
  }

  function select(from, to = from) {
    const [first, stop] = bounds();
    [anchor, head] = [from, to].map((at) => (from === null ? null : clamp(at, first, stop - 1)));
    paint();
    spoken.textContent = range() ? words.said(range()).slice(-300) : "";
    changed(range());
  }

  function clear() {
    if (area.contains(getSelection().anchorNode)) getSelection().removeAllRanges();
    select(null);
  }

  // A drag, or a finger's long press, is the browser's own selection, widened to whole words.
  function follow() {
    const selection = getSelection();
    if (selection.isCollapsed || !area.contains(selection.anchorNode)) return;
    const native = selection.getRangeAt(0);
    const within = spans().filter((span) => native.intersectsNode(span) && span.offsetParent);
    const { startContainer: start, endContainer: end } = native;
    if (within.at(-1)?.firstChild === end && !end.data.slice(0, native.endOffset).trim())
      within.pop();
    if (within[0]?.firstChild === start && native.startOffset === start.length) within.shift();
    if (within.length) select(numberOf(within[0]), numberOf(within.at(-1)));
  }
  document.addEventListener("selectionchange", follow, { signal });

  area.addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"));
  area.addEventListener("mousedown", (event) => {
    // The browser would select from wherever its own caret is.
    if (event.shiftKey && event.target.dataset.word) event.preventDefault();
  });
  area.addEventListener("click", ({ target, shiftKey }) => {
    if (!target.dataset.word || (!getSelection().isCollapsed && !shiftKey)) return;
    getSelection().removeAllRanges();
    const number = numberOf(target);
    // A finger has no Shift key: its second tap marks the other end, and a third starts anew.
    const second = touched && anchor === head;
    if (second && anchor === number) clear();
    else select(shiftKey || second ? (anchor ?? number) : number, number);
  });

  area.addEventListener("keydown", (event) => {
    // Many keyboards need Alt or AltGr for a bracket.
    if (event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key))) return;
    const forward = area.querySelector(".picked")?.matches(":dir(rtl)") ? -1 : 1;
    const step = { ArrowLeft: -forward, ArrowRight: forward }[event.key];
    if (step) {
      const to = head === null ? (keys.start?.() ?? bounds()[0]) : head + step;
      select(event.shiftKey ? (anchor ?? to) : to, to);
      reveal(head);
    } else if (event.key === "Escape" && range()) clear();
    else if (Object.hasOwn(keys, event.key)) keys[event.key](range(), event);
    else return;
    event.preventDefault();
  });

  return { range, select, clear, paint, spoken, ends: () => ({ anchor, head }) };
}
