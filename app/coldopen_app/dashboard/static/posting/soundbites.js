// Several soundbites of one episode, to listen to and choose from.

import { get, post, withQuery } from "../lib/api.js";
import { h, rows, view } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { mayWrite } from "../lib/session.js";
import { button, downloadLink, field, form, playButton } from "../parts/controls.js";
import { notice } from "../parts/panels.js";
import { isActive } from "../parts/status.js";

const MOST = 6;

export async function soundbites({ path, name, changed }, signal) {
  let seconds; // Of those on show: the length last asked for, here or earlier.

  async function ask(soundbite) {
    await post(`${path}/trailers`, { style: "soundbite", seconds, soundbite });
    await refresh();
    await changed();
  }

  const list = rows(({ id: number, start, end, text, made }) => [
    playButton({ src: `${path}/audio.wav`, from: start, to: end }, `soundbite ${number}`),
    h(
      ".soundbite",
      h("small.muted", `${clock(start)} · ${Math.round(end - start)} s`),
      h("p", { dir: "auto" }, text),
    ),
    made?.status === "done"
      ? downloadLink(
          "MP3",
          withQuery(`${path}/trailer.mp3`, { trailer: made.id }),
          `${name} - soundbite ${number}.mp3`,
        )
      : made && isActive(made)
        ? h("span.muted", "Cutting")
        : mayWrite() && button("Take it", () => ask(number)),
  ]);
  const state = view(".stack.tight", ({ waiting, problem }) => [
    waiting && h("p.muted", "Looking for soundbites…"),
    problem && notice("bad", problem),
  ]);
  const refresh = await poll(signal, async () => {
    const { trailers } = await get(`${path}/trailers`, {}, signal);
    const all = trailers.filter((t) => t.options.style === "soundbite" && t.role !== "other");
    seconds ??= all.at(-1)?.options.seconds;
    const own = all.filter(({ options }) => options.seconds === seconds);
    const made = (number) => own.findLast(({ options }) => options.soundbite === number);
    const best = made(1);
    const found = best?.automatic ?? best?.trailer;
    list.show(
      (found ? [found.clips[0], ...found.runners_up] : [])
        .slice(0, MOST)
        .map(({ start, end, text }, index) => {
          const { id, status } = made(index + 1) ?? {};
          return { id: index + 1, start, end, text, made: id && { id, status } };
        }),
    );
    state.show({ waiting: best && isActive(best), problem: own.at(-1)?.error?.detail });
    return own.some(isActive) ? 0.7 : 10;
  });

  function find(fields) {
    seconds = Number(fields.seconds);
    return ask(1);
  }

  const length = { name: "seconds", type: "number", min: 15, max: 120, required: true };
  return [
    h("p.muted", "Each is one continuous passage. Those that you take join the episode’s trailers."),
    mayWrite() &&
      form(
        find,
        h(
          ".sound",
          field("Seconds", h("input", { ...length, step: "any", value: seconds ?? 30 })),
          h("button.button.primary", "Find soundbites"),
        ),
      ),
    state,
    list,
  ];
}
