// Getting about the page: the filters and the place are kept in the URL, and the index takes the arrow keys.
document.addEventListener("DOMContentLoaded", () => {
  const form = document.getElementById("filters");
  const articles = [...document.querySelectorAll("article")];
  const bar = () => parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);

  // The top bar wraps when it has many filters, and what sticks below it must know how far.
  const top = document.querySelector(".bar");
  function measureBar() {
    const isSticky = getComputedStyle(top).position === "sticky";
    document.documentElement.style.setProperty("--bar", `${isSticky ? top.offsetHeight : 0}px`);
  }
  measureBar();
  new ResizeObserver(measureBar).observe(top);

  // A table of the index is one stop of the Tab key.
  const tables = [...document.querySelectorAll("nav tbody")];
  const stopsOf = (table) => [...table.querySelectorAll("tr:not([hidden]) :is(a, button)")];
  function stopAt(table, stop) {
    for (const each of table.querySelectorAll("a, button")) each.tabIndex = each === stop ? 0 : -1;
  }
  const resetStops = () => tables.forEach((table) => stopAt(table, stopsOf(table)[0]));
  resetStops();
  for (const table of tables) {
    table.addEventListener("focusin", ({ target }) => stopAt(table, target));
    table.addEventListener("keydown", (event) => {
      const stops = stopsOf(table);
      const at = stops.indexOf(event.target);
      const next = stops[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: stops.length - 1 }[event.key]];
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
  }

  let filters = [];
  let waiting;
  function remember() {
    const article = articles.find((each) => !each.hidden && each.getBoundingClientRect().bottom > bar() + 1);
    const past = article ? Math.round(bar() - article.getBoundingClientRect().top) : -1;
    const url = new URL(location);
    url.search = new URLSearchParams([...filters, ...(past > 1 ? [["at", past]] : [])]);
    // A short last article cannot reach the top, and the link that was followed to it stands.
    const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    const linked = articles.find(({ id }) => `#${id}` === url.hash);
    if (isAtEnd && linked?.getBoundingClientRect().top > bar()) url.searchParams.delete("at");
    else url.hash = past >= -1 && article && scrollY > 0 ? article.id : "";
    // A sandboxed frame has no URL of its own to change.
    if (location.protocol !== "about:") history.replaceState(null, "", url);
  }
  form.addEventListener("filtered", ({ detail }) => {
    filters = detail;
    resetStops();
    remember();
  });

  const asked = new URLSearchParams(location.search);
  const place = articles.find(({ id }) => `#${id}` === location.hash);
  const fields = [...form.querySelectorAll("select, input")].filter(({ name }) => asked.has(name));
  for (const field of fields) {
    field.value = asked.get(field.name);
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
  if (fields.length) form.dispatchEvent(new Event("change"));
  // The browser would restore a distance from the top, which depends on what it has laid out.
  history.scrollRestoration = "manual";
  if (place) {
    place.style.contentVisibility = "visible";
    place.scrollIntoView();
    scrollBy(0, Number(asked.get("at")) || 0);
  }
  addEventListener("scroll", () => {
    clearTimeout(waiting);
    waiting = setTimeout(remember, 150);
  });
});
