// Moving a list's item by its handle: with a mouse, a finger or the arrow keys.

const SCROLL_PIXELS = 80; // From the window's edge, where a drag scrolls the page.

/** `move(place)` is called with the item's new place in its list. */
export function reorderable(item, handle, move) {
  const siblings = () => [...item.parentNode.children];

  handle.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    move(siblings().indexOf(item) + step);
    handle.focus();
  });

  handle.addEventListener("pointerdown", (down) => {
    if (down.button) return;
    const [items, drag] = [siblings(), new AbortController()];
    const from = items.indexOf(item);
    const middles = items.map((each) => {
      const { top, height } = each.getBoundingClientRect();
      return scrollY + top + height / 2;
    });
    let place = from;

    function follow({ pageY, clientY }) {
      if (clientY < SCROLL_PIXELS) scrollBy(0, -12);
      if (clientY > innerHeight - SCROLL_PIXELS) scrollBy(0, 12);
      place = middles.filter((middle, index) => index !== from && middle < pageY).length;
      item.classList.add("dragged");
      items.forEach((each, index) => {
        const makesWay = (index >= place && index < from) - (index <= place && index > from);
        each.style.translate = `0 ${each === item ? pageY - down.pageY : makesWay * item.offsetHeight}px`;
      });
    }

    function end({ type }) {
      drag.abort();
      item.classList.remove("dragged");
      for (const each of items) each.style.translate = "";
      if (type === "pointerup") move(place);
    }

    handle.setPointerCapture(down.pointerId);
    handle.addEventListener("pointermove", follow, drag);
    for (const name of ["pointerup", "pointercancel"]) handle.addEventListener(name, end, drag);
  });
}
