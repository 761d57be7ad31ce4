// An episode's public addresses, and everything that can be downloaded from it.

import { call, get, local, trailerSource, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, titleOf } from "../lib/format.js";
import { mayWrite } from "../lib/session.js";
import { button, copyField, downloadLink } from "../parts/controls.js";
import { modal, toast } from "../parts/messages.js";
import { notice } from "../parts/panels.js";

const EMBED_HEIGHT = 152;

async function earlierAddresses(id) {
  const path = `v1/episodes/${id}/earlier-addresses`;
  const { addresses } = await get(path);

  async function withdraw() {
    await call("DELETE", path);
    element.remove();
    toast("Withdrawn. Caches may hold them for another hour.");
  }

  const element = notice(
    "plain",
    `${count(addresses.length, "earlier version")} can still be played at the old address.`,
    mayWrite() && button("Withdraw", withdraw),
  );
  return addresses.length > 0 && element;
}

export async function share({ id }, { draft, which }) {
  const { trailer } = draft.edit;
  const earlier = await earlierAddresses(id);
  const { soundbites } = await get(`v1/episodes/${id}/soundbites`, which);
  const embed = `<iframe src="${encodeURI(trailer.embed_url)}" title="Trailer" width="100%" height="${EMBED_HEIGHT}" style="border:0" loading="lazy"></iframe>`;
  modal("Share the trailer", () => [
    copyField("Address of the MP3", trailer.url, "It needs no key. Every edit has a new address."),
    copyField("Player for a web page", embed, "It always plays the latest edit."),
    soundbites.length > 0 &&
      copyField(
        "Soundbite tags",
        soundbites.map(({ tag }) => tag).join(" "),
        "For this episode’s item in your feed.",
      ),
    earlier,
  ]);
}

export function download(episode, { analysis, draft, which, kind }) {
  const [{ id, source_kept }, { complete, chapters, arc }, { trailer }] = [
    episode,
    analysis,
    draft.edit,
  ];
  const name = [...(episode.title ?? titleOf(episode).replace(/\.\w{2,4}$/, ""))]
    .slice(0, 70)
    .join("");
  const file = (label, href, ending) => downloadLink(label, href, `${name} - ${ending}`);
  const own = (label, resource, query = "", ending = resource) =>
    file(label, `v1/episodes/${id}/${resource}${query}`, ending);
  const transcripts = (query, ending = "transcript") =>
    ["txt", "vtt", "srt", "json"].map((format) =>
      own(format.toUpperCase(), `transcript.${format}`, query, `${ending}.${format}`),
    );
  const groups = {
    Trailer: file("MP3", trailerSource(id, trailer, which), `${kind}.mp3`),
    "Trailer’s captions": Object.entries(trailer.captions).map(([format, address]) =>
      file(
        format.toUpperCase(),
        withQuery(local(address), { revision: trailer.revision }),
        `${kind}.${format}`,
      ),
    ),
    Transcript: transcripts(),
    "Transcript without ads": transcripts("?promos=false", "transcript without ads"),
    Chapters: complete &&
      chapters.length > 0 && [
        own("JSON", "chapters.json"),
        source_kept && own("In the episode’s MP3", "chapters.mp3"),
      ],
    "Narrative arc": arc && own("SVG", "arc.svg"),
  };
  const row = ([label, links]) =>
    links &&
    h("li", h("span", label), h(".actions", { role: "group", "aria-label": label }, links));
  modal("Download", () => h("ul.rows.downloads", Object.entries(groups).map(row)));
}
