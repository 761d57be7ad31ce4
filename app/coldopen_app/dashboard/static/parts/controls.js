// Buttons, fields and tabs.

import { fill, h } from "../lib/dom.js";
import { LANGUAGES, STYLES, language } from "../lib/format.js";
import { isPlaying, player, toggle } from "../lib/player.js";
import { icon } from "./icons.js";
import { modal, toast } from "./messages.js";

/** Runs `action` once at a time. It is not disabled meanwhile, which would drop the focus. */
async function busily(element, action, report) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") report(error.message);
  } finally {
    element.ariaBusy = null;
  }
}

const complain = (message) => toast(message, "bad");

/** A double click counts once, unless it `repeats`: its second half may hit another row's button. */
export function button(label, action, { kind = "plain", symbol, repeats, ...attributes } = {}) {
  const onclick = ({ detail }) => (detail < 2 || repeats) && busily(element, action, complain);
  const element = h(
    `button.button.${kind}`,
    { type: "button", onclick, ...attributes },
    symbol && icon(symbol),
    label,
  );
  return element;
}

export const iconButton = (symbol, label, action, more) =>
  button(null, action, {
    kind: "quiet.square",
    symbol,
    "aria-label": label,
    title: label,
    ...more,
  });

export const downloadLink = (label, href, name) =>
  h("a.button", { href, download: name }, icon("download"), label);

export function copyField(label, value, hint) {
  const input = h("input", { readonly: true, value });
  function copy() {
    input.select();
    // `navigator.clipboard` exists only over HTTPS and on localhost.
    toast(document.execCommand("copy") ? "Copied." : "It is selected, ready to copy.");
  }
  return h(
    ".field",
    h(".copy", h("label", h("span", label), input), button("Copy", copy, { symbol: "copy" })),
    h("small.muted", hint),
  );
}

function paint(element) {
  const playing = isPlaying(element.track());
  if (element.ariaPressed === String(playing)) return element;
  element.ariaPressed = String(playing);
  return fill(element, icon(playing ? "pause" : "play"));
}

/** `track` is `{src, from?, to?}`, or a function that gives it once `prepare()` has resolved. */
export function playButton(track, what, kind = "plain", prepare) {
  async function press() {
    if (prepare) await prepare();
    toggle(element.track());
  }
  const element = h(`button.play.${kind}`, {
    type: "button",
    "aria-label": `Play ${what}`,
    onclick: () => busily(element, press, complain),
  });
  return paint(Object.assign(element, { track: prepare ? track : () => track }));
}

player.addEventListener("change", () => document.querySelectorAll("button.play").forEach(paint));
player.addEventListener("failed", () => toast("This audio cannot be played.", "bad"));

/** `submit` gets the fields by name. What it throws is shown under them, and they are kept. */
export function form(submit, ...children) {
  const problem = h("p.problem", { role: "alert" });
  function onsubmit(event) {
    event.preventDefault();
    problem.textContent = "";
    const action = () => submit(Object.fromEntries(new FormData(element)));
    busily(event.submitter ?? element, action, (message) => (problem.textContent = message));
  }
  const element = h("form.stack", { onsubmit }, children, problem);
  return element;
}

/** A dialog that closes once `submit` has succeeded. `others(close)` gives more buttons. */
export const formDialog = (title, submit, fields, others, action = "Save") =>
  modal(title, (close) =>
    form(
      async (values) => close(await submit(values)),
      fields,
      h(".actions", others?.(close), h("button.button.primary", action)),
    ),
  );

export const field = (label, control, hint) =>
  h(".field", h("label", h("span", label), control), hint && h("small.muted", hint));

export const select = (attributes, choices, chosen) =>
  h(
    "select",
    attributes,
    Object.entries(choices).map(([value, label]) =>
      h("option", { value, selected: value === chosen }, label),
    ),
  );

const TYPING_MILLISECONDS = 200;

export function searchBox(label, value, search) {
  let timer;
  function oninput() {
    clearTimeout(timer);
    timer = setTimeout(() => input.isConnected && search(input.value.trim()), TYPING_MILLISECONDS);
  }
  const input = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    maxlength: 200,
    value,
    oninput,
  });
  return h(".search", icon("search"), input);
}

/** A row of buttons of which one is on. `choices` maps each value to its label. */
export function tabs(label, choices, chosen, choose) {
  const buttons = Object.entries(choices).map(([value, text]) => {
    function onclick() {
      for (const other of buttons) other.ariaPressed = String(other === element);
      choose(value);
    }
    const element = h(
      "button",
      { type: "button", "aria-pressed": String(value === chosen), onclick },
      text,
    );
    return element;
  });
  return h(".tabs", { role: "group", "aria-label": label }, buttons);
}

export function languageField(chosen) {
  const codes = new Set([...LANGUAGES, ...(chosen ? [chosen] : [])]);
  const named = [...codes].map((code) => [code, language(code)]);
  named.sort(([, a], [, b]) => a.localeCompare(b));
  const choices = { "": "Detect", ...Object.fromEntries(named) };
  return field("Language", select({ name: "language" }, choices, chosen));
}

/** The options that episodes and shows share, and their values from a form's fields. */
export const trailerFields = (
  { style = "trailer", seconds = 60, language } = {},
  withLanguage = true,
) =>
  h(
    ".fields",
    field("Style", select({ name: "style" }, STYLES, style)),
    field(
      "Seconds",
      h("input", {
        name: "seconds",
        type: "number",
        min: 15,
        max: 120,
        step: "any",
        required: true,
        value: seconds,
      }),
    ),
    withLanguage && languageField(language),
  );

export const trailerOptions = ({ style, seconds, language }) => ({
  style,
  seconds: Number(seconds),
  language: language || null,
});
