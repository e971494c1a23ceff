// Lights chains, and jumps between the list and the text. It listens on the document, once,
// so one copy serves every view in a notebook, whenever that view was drawn.
(() => {
  if (window.coreventListening) return;
  window.coreventListening = true;

  const eventAt = (node) => node?.closest?.(".corevent [data-event]");
  const keysOf = (element) => element.dataset.event.split(" ");
  const chainOf = (element, kind = "", name = "event") => [
    ...element.closest("article").querySelectorAll(keysOf(element).map((key) => `${kind}[data-${name}~="${key}"]`).join()),
  ];

  let lit = [];
  function light(element) {
    for (const part of lit) part.classList.remove("lit");
    lit = element && !element.classList.contains("off") ? [...chainOf(element), ...chainOf(element, "", "of")] : [];
    for (const part of lit) part.classList.add("lit");
  }

  // Each press of an event in the list goes on to its next mention.
  const visited = new WeakMap();
  function jumpToText(button) {
    const tags = chainOf(button, ".tag:not([hidden])");
    const tag = tags[(tags.indexOf(visited.get(button)) + 1) % tags.length];
    visited.set(button, tag);
    tag.focus({ preventScroll: true });
    const before = button.getBoundingClientRect().top;
    tag.scrollIntoView({ block: "nearest" });
    return before - button.getBoundingClientRect().top;
  }

  // Scrolling to a mention carries the list along. It is held where it was until the pointer leaves it,
  // and wherever that cannot be, a click on the same spot still means the same event.
  let held = null;
  function release() {
    held?.list?.style.removeProperty("translate");
    held = null;
  }
  function pressButton(button, { clientX, clientY, detail }) {
    const moved = jumpToText(button);
    if (!detail) return;
    const list = button.closest(".events");
    const shift = (held?.list === list ? held.shift : 0) + moved;
    release();
    held = { button, list, shift, clientX, clientY };
    if (list && getComputedStyle(list).position === "sticky") list.style.translate = `0 ${shift}px`;
  }
  const isHeld = ({ clientX, clientY }) => held && Math.hypot(clientX - held.clientX, clientY - held.clientY) < 5;

  function showInList(element) {
    const [button] = chainOf(element, ".events button");
    const list = button.closest(".events");
    list.scrollTop += button.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 3;
    return button;
  }

  function press(element, click) {
    if (element.matches("button")) return pressButton(element, click);
    if (element.classList.contains("off") || !getSelection().isCollapsed) return;
    showInList(element);
    const tags = [...element.closest(".stack").querySelectorAll(".tag:not([hidden])")];
    tags.find((tag) => keysOf(element).includes(tag.dataset.event)).focus({ preventScroll: true });
  }

  document.addEventListener("pointerover", ({ target }) => light(eventAt(target) ?? eventAt(document.activeElement)));
  document.addEventListener("focusin", ({ target }) => light(eventAt(target)));
  document.addEventListener("focusout", () => light(null));
  document.addEventListener("click", (click) => {
    const element = click.detail && isHeld(click) ? held.button : eventAt(click.target);
    if (element) press(element, click);
  });
  document.addEventListener("pointermove", (move) => held && !isHeld(move) && !held.list?.contains(move.target) && release());
  for (const name of ["wheel", "touchmove", "keydown"]) document.addEventListener(name, release, { passive: true });
  // A browser would copy a line break on each side of a trigger, because its tags make it a box.
  document.addEventListener("copy", (event) => {
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    const holder = range?.commonAncestorContainer;
    if (!(holder instanceof Element && holder.closest(".corevent .text"))) return;
    event.clipboardData.setData("text/plain", range.toString());
    event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches?.(".corevent .tag")) return;
    event.preventDefault();
    showInList(event.target).focus();
  });
})();
