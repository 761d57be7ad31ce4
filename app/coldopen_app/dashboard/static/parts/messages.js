// Passing messages, dialogs, and the question before something that cannot be undone.

import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

const TOAST_SECONDS = { good: 4, warn: 9, bad: 9 };

export function toast(text, tone = "good") {
  const element = h(`.toast.${tone}`, { onclick: () => element.remove() }, text);
  const toasts = document.getElementById("toasts");
  toasts.append(element);
  // Opened anew, so that it lies above any dialog.
  toasts.togglePopover(false);
  toasts.showPopover();
  setTimeout(() => element.remove(), TOAST_SECONDS[tone] * 1000);
}

/** `draw(close)` gives the content. Resolves to what `close` was given, if anything. */
export function modal(title, draw) {
  let answer;
  function close(value) {
    answer = value;
    dialog.close();
  }

  const dismiss = h(
    "button.button.quiet.square",
    { "aria-label": "Close", onclick: () => close() },
    icon("close"),
  );
  const dialog = h(
    "dialog",
    { "aria-label": title, closedby: "any" },
    h("header", h("h2", title), dismiss),
    draw(close),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(answer);
    });
  });
}

export const confirmed = (question, consequence, action) =>
  modal(question, (close) => [
    h("p.muted", consequence),
    h(
      ".actions",
      h("button.button", { onclick: () => close(false) }, "Keep it"),
      h("button.button.danger", { onclick: () => close(true) }, action),
    ),
  ]);
