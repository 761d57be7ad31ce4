// Following the shows of an OPML list: their sizes first, then the import.

import { post, whileSignedIn } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, number, span, sum } from "../lib/format.js";
import { go } from "../lib/route.js";
import { button } from "./controls.js";
import { toast } from "./messages.js";
import { figure, meter, notice } from "./panels.js";

/** Unlike `file.text()`, a reader heeds the byte-order mark of UTF-16. */
export const listText = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });

/** The server takes a part of the list at a time. It is asked for more while `goesOn()`. */
async function outcomes(request, status, doing, goesOn) {
  const feeds = [];
  for (let cursor = 0; cursor !== null && goesOn();) {
    const done = cursor ? `: ${count(cursor, "feed")} so far` : "";
    fill(status, h("p.muted", `${doing}${done}…`), meter(0, doing));
    const page = await post("v1/shows/import", { ...request, cursor }).finally(() => fill(status));
    feeds.push(...page.feeds);
    cursor = page.next_cursor;
  }
  return feeds;
}

const isRead = ({ error }) => !error;

const feedRow = ({ title, feed_url, error, id, new_episodes, warnings = [] }) =>
  h(
    "li",
    h(
      ".row-text",
      h("strong", { dir: "auto" }, title || feed_url),
      error
        ? notice("bad", error)
        : h("span.muted", id ? "You follow it already." : count(new_episodes, "episode")),
      warnings.map((warning) => h("small.muted", warning)),
    ),
  );

/** `list` is `{opml}` or `{opml_url}`. `options()` gives the trailers' own, unless one is wrong. */
export async function offerList(holder, list, options, taste) {
  const [offer, status] = [h(".dry-run.stack"), h(".stack")];

  async function follow(newest) {
    const [chosen, account] = [options(), whileSignedIn()];
    if (!chosen) return;
    const request = { ...list, ...chosen, newest };
    const taken = await outcomes(request, status, "Importing", () => !account.aborted);
    const followed = taken.filter(isRead).length;
    const tone = followed < taken.length ? "warn" : "good";
    toast(`Following ${number(followed)} of ${count(taken.length, "show")}.`, tone);
    const lost = taken.filter(({ error }, place) => error && !feeds[place]?.error);
    if (lost.length) fill(status, h("ul.rows", lost.map(feedRow)));
    else if (offer.isConnected) go("shows");
  }

  fill(holder, fill(offer, status));
  const isShown = () => holder.contains(offer);
  const feeds = await outcomes({ ...list, dry_run: true }, status, "Reading the list", isShown);
  const read = feeds.filter(isRead);
  const total = (name) => sum(read.map((feed) => feed[name]));
  fill(
    offer,
    h(
      ".figures",
      figure("Shows", number(read.length), `of ${number(feeds.length)} in the list`),
      figure("Episodes to add", number(total("new_episodes")), `${number(total("new_hours"))} h`),
      figure("Estimated time", span(total("estimated_seconds"))),
    ),
    read.length > 0 &&
      h(
        ".actions",
        button(`Import ${count(read.length, "show")}`, () => follow(), { kind: "primary" }),
        read.some((feed) => feed.new_episodes > taste) &&
          button(`Only the newest ${taste} of each`, () => follow(taste)),
        h("span.muted", "Nothing has been queued yet."),
      ),
    status,
    h("ul.rows", feeds.map(feedRow)),
  );
}
