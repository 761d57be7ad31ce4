// A live list that holds one page of the API's answer, however many there are.

import { get } from "../lib/api.js";
import { h, rows, view } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { poll } from "../lib/poll.js";
import { link, note } from "../lib/route.js";

const PAGE = 50;

/**
 * `noun` names the API's collection, `path` and `query` are the page's address, and `request`
 * turns that query into the API's. `changed()` hears when a status has.
 * Resolves to the element, with `filter(changes)` and `refresh()`.
 */
export async function listing({
  noun,
  path,
  query,
  request,
  signal,
  row,
  isBusy,
  nothing,
  changed,
}) {
  let statuses;
  const list = rows(row);
  const foot = view(".list-foot", ({ shown, query, next, position }) => {
    const turn = (label, cursor) =>
      h("a.button", { href: link(path, { ...query, cursor }) }, label);
    const { total, before, previous_cursor } = position;
    const range = `${number(before + 1)}–${number(before + shown)} of ${number(total)}`;
    return [
      !shown && nothing(query),
      (shown > 0 || query.cursor) &&
        h(
          ".actions",
          previous_cursor && turn("First page"),
          query.cursor && turn("Previous page", previous_cursor),
          shown > 0 && h("span.muted", range),
          next && turn("Next page", next),
        ),
    ];
  });
  const element = h(".listing", list, foot);

  element.refresh = await poll(signal, async () => {
    const asked = query;
    const wanted = { ...request(asked), cursor: asked.cursor, limit: PAGE, counted: true };
    const { [noun]: items, next_cursor, position } = await get(`v1/${noun}`, wanted, signal);
    list.show(items);
    if (statuses !== (statuses = items.map(({ status }) => status).join())) changed?.();
    foot.show({ shown: items.length, query: asked, next: next_cursor, position });
    element.ariaBusy = asked === query ? null : "true";
    return items.some(isBusy) ? 1.5 : 8;
  });
  element.filter = (changes) => {
    query = { ...query, ...changes, cursor: null };
    note(path, query);
    element.ariaBusy = "true";
    element.refresh();
  };
  return element;
}
