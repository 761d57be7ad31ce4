// A trailer's videos: asking for one, waiting for it, watching and saving it.

import { call, get, post } from "../lib/api.js";
import { h, rows } from "../lib/dom.js";
import { pause } from "../lib/player.js";
import { poll } from "../lib/poll.js";
import { mayWrite } from "../lib/session.js";
import { button, downloadLink, field, form, iconButton, select } from "../parts/controls.js";
import { badge, meter, notice } from "../parts/panels.js";
import { isActive } from "../parts/status.js";

export const ASPECTS = {
  "9:16": "9:16, for Reels, Shorts and TikTok",
  "1:1": "1:1, for feeds",
  "16:9": "16:9, for YouTube",
};

export const pictureField = (chosen) =>
  field(
    "Picture",
    select(
      { name: "picture" },
      { source: "The episode’s video, or else its cover", cover: "Always the cover" },
      chosen,
    ),
  );

export async function videos({ path, at, name }, signal) {
  const make = (json) => post(at("videos"), json).then(refresh);
  const list = rows((video) => {
    const { id, aspect, picture, status, progress, error, current, file } = video;
    const src = file?.url.slice(1);
    const remove = () => call("DELETE", `${path}/videos/${id}`).then(refresh);
    return h(
      ".stack.tight.video",
      h(
        ".actions",
        h("strong", aspect),
        !current && badge("warn", "Out of date"),
        isActive(video) && h("span.muted", status === "queued" ? "Waiting for a worker" : "Rendering"),
        file && downloadLink("MP4", src, `${name} - ${aspect.replace(":", "x")}.mp4`),
        mayWrite() && [
          !(current && (file || isActive(video))) &&
            button("Make again", () => make({ aspect, picture }), { symbol: "retry" }),
          iconButton("trash", `Delete the ${aspect} video`, remove),
        ],
      ),
      isActive(video) && meter(progress, "Progress of the video"),
      error && notice("bad", error.detail),
      file?.warnings.map((warning) => notice("plain", warning)),
      file && h("video", { src, controls: true, playsinline: true, onplay: pause }),
    );
  });
  const refresh = await poll(signal, async () => {
    const found = (await get(at("videos"), {}, signal)).videos;
    list.show(found.reverse());
    return found.some(isActive) ? 0.7 : 10;
  });
  return [
    h("p.muted", "The saved trailer, with its cover, title, waveform and captions."),
    mayWrite() &&
      form(
        make,
        h(".pair", field("Shape", select({ name: "aspect" }, ASPECTS)), pictureField()),
        h(".actions", h("button.button.primary", "Make a video")),
      ),
    list,
  ];
}
