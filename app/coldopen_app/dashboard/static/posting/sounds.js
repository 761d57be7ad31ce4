// Choosing and uploading a sting, a bed and a tag.

import { call, get, upload, whileSignedIn } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { mayWrite } from "../lib/session.js";
import { button, field, form, playButton } from "../parts/controls.js";
import { confirmed, toast } from "../parts/messages.js";

const PARTS = { intro: "Opening sting", bed: "Music bed", outro: "Closing tag" };

export const soundsIn = (fields) =>
  Object.fromEntries(Object.keys(PARTS).map((part) => [part, fields[part] || null]));

/** A choice among the client's sounds for each part. `chosen` holds their ids. */
export async function soundFields(chosen, signal) {
  const menus = Object.fromEntries(Object.keys(PARTS).map((name) => [name, h("select", { name })]));

  async function load(wanted) {
    const { sounds } = await get("v1/sounds", {}, signal);
    for (const [part, menu] of Object.entries(menus)) {
      const now = wanted[part] ?? menu.value;
      const option = ({ id, name, seconds }) =>
        h("option", { value: id, selected: id === now }, `${name} (${number(seconds)} s)`);
      fill(menu, h("option", { value: "" }, "None"), sounds.map(option));
      menu.dispatchEvent(new Event("change"));
    }
  }

  function row([part, label]) {
    async function onchange() {
      const body = new FormData();
      body.set("file", picker.files[0]);
      picker.value = "";
      choose.ariaBusy = "true";
      try {
        await load({ [part]: (await upload("v1/sounds", body, () => {}, whileSignedIn())).id });
      } catch (error) {
        if (error.name !== "AbortError") toast(error.message, "bad");
      } finally {
        choose.ariaBusy = null;
      }
    }

    async function remove() {
      const [{ value, text }] = menus[part].selectedOptions;
      const consequence = `Trailers that have “${text}” keep it, and no new one gets it.`;
      if (!(await confirmed("Delete this sound?", consequence, "Delete the sound"))) return;
      await call("DELETE", `v1/sounds/${value}`);
      await load({});
    }

    const what = label.toLowerCase();
    const picker = h("input", { type: "file", accept: "audio/*", hidden: true, onchange });
    const square = (symbol, text, action) =>
      button(null, action, { kind: "plain.square", symbol, "aria-label": text, title: text });
    const choose = square("upload", `Upload a file as the ${what}`, () => picker.click());
    const discard = square("trash", `Delete the sound chosen as the ${what}`, remove);
    menus[part].addEventListener("change", () => (discard.disabled = !menus[part].value));
    return h(".sound", field(label, menus[part]), mayWrite() && [picker, choose, discard]);
  }

  const rows = Object.entries(PARTS).map(row);
  await load(chosen);
  return rows;
}

export async function trailerSound({ at, changed }, signal) {
  const { trailer } = await get(at("edit"), {}, signal);
  const listen = h(".actions");
  const offer = ({ url, duration }) =>
    fill(
      listen,
      playButton({ src: at("trailer.mp3", { edit: url.slice(-12, -4) }) }, "the trailer"),
      h("span.muted", `${Math.round(duration)} s`),
    );

  async function apply(fields) {
    offer((await call("PUT", at("edit/sound"), { json: soundsIn(fields) })).trailer);
    toast("The trailer has its new sound.");
    await changed();
  }

  offer(trailer);
  return form(
    apply,
    h("p.muted", "The saved clips stay as they are, so a sting and a tag add to the length."),
    h("fieldset.stack", { disabled: !mayWrite() }, await soundFields(trailer.sounds ?? {}, signal)),
    h(".actions", mayWrite() && h("button.button.primary", "Apply to the trailer"), listen),
  );
}
