// A trailer that is not there yet: waiting, being worked on, failed or cancelled.

import { h } from "../lib/dom.js";
import { STAGES, cause, percent } from "../lib/format.js";
import { link } from "../lib/route.js";
import { button, field, formDialog, languageField } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { empty, meter, notice } from "../parts/panels.js";

const FILES_FAULT = ["bad_input", "no_speech", "too_large", "source_gone"];

function steps({ status, stage, progress, delay }) {
  const names = Object.keys(STAGES).filter((name) => name !== "download" || stage === name);
  const now = status === "running" ? names.indexOf(stage) : -1;
  const step = (name, index) =>
    h(
      "li",
      { "aria-current": index === now && "step" },
      h(`span.step-mark${index < now ? ".passed" : ""}`, index < now && icon("check")),
      h("span", STAGES[name]),
      index === now && [
        meter(progress, STAGES[name]),
        h("small.muted", progress > 0 && percent(progress)),
      ],
    );
  return h(
    ".progress.stack",
    h("h2", status === "running" ? "Making the trailer" : "Waiting in the queue"),
    delay && notice("warn", delay.detail),
    h("ol.steps", names.map(step)),
    !delay && h("p.muted", "You can leave this page. The work goes on."),
  );
}

/** What could help, the likeliest first. `retry(changes)` queues the episode again. */
function remedies({ error, url, show_id, language, main }, retry) {
  const primary = (label, action) => button(label, action, { kind: "primary" });
  const asking = (label, submit, control) =>
    primary(label, () => void formDialog(label, submit, control, null, "Retry"));
  const again = (kind) => button("Retry", () => retry(), { kind, symbol: "retry" });

  if (main && error?.detail.includes("any_length"))
    return [again("primary"), button("Use it anyway", () => retry({ any_length: true }))];
  const code = main && error?.code;
  if (code === "wrong_transcript")
    return primary("Transcribe it instead", () => retry({ without_transcript: true }));
  if (code === "wrong_language" && show_id)
    return [
      h("a.button.primary", { href: link(`shows/${show_id}`) }, "The show’s settings"),
      again(),
    ];
  if (code === "wrong_language") {
    const submit = (fields) => retry({ language: fields.language || null });
    return [asking("Change the language", submit, languageField(language)), again()];
  }
  if (code && code.startsWith("download_") && !show_id) {
    const input = h("input", { name: "url", type: "url", required: true, value: url });
    return [asking("Change the address", retry, field("The audio’s address", input)), again()];
  }
  if (FILES_FAULT.includes(code) && !show_id)
    return [h("a.button.primary", { href: link("add") }, "Add another file"), again()];
  return again("primary");
}

export function progress(job, retry) {
  const { status, error, url } = job;
  const actions = retry && remedies(job, retry);
  if (status === "failed")
    return empty(
      "alert",
      cause(error.code),
      [error.detail, url && h("code.address", url)],
      actions,
    );
  if (status !== "cancelled") return steps(job);
  const text = "What was done so far is kept, and a retry goes on from there.";
  return empty("close", "Cancelled", text, actions);
}
