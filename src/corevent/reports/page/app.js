// Keeps the table, the timeline, the map and the panel on one selection.
const form = byId("filters");
const isCovering = matchMedia("(max-width: 1099px)");
let shown = events;

/** Change the view, and draw what depends on the change. */
function change(changes) {
  Object.assign(view, changes);
  writeAddress();
  const changed = (...names) => names.some((name) => name in changes);
  if (changed(...FILTERS)) {
    shown = matching();
    if (!changed("event") && view.event && !shown.includes(eventsById.get(view.event))) return change({ ...changes, event: "" });
    showFilters();
  }
  if (changed(...FILTERS, "sort")) table.draw(shown);
  if (changed(...FILTERS, "event")) drawPictures(changed(...FILTERS));
  if (changed("event") || !view.event) detail.draw(shown);
  if (changed("event")) table.reveal();
  cover();
}

function drawPictures(refit) {
  map.draw(shown, refit);
  timeline.draw(shown);
}

/** On a small screen the panel lies over the page, which the keyboard must then not reach. */
function cover() {
  const isCovered = isCovering.matches && eventsById.has(view.event);
  for (const part of document.querySelectorAll("header, main, .skip")) part.inert = isCovered;
}

function choose(event) {
  const wasInPanel = byId("detail").contains(document.activeElement);
  const row = table.reveal();
  change({ event: event?.event ?? "" });
  if (event && (wasInPanel || isCovering.matches)) byId("detail").focus();
  else if (!event && wasInPanel) (row?.querySelector("button") ?? byId("events")).focus();
}

/** Choose the next of some events that share a dot. */
function step(some) {
  choose(some[(some.indexOf(eventsById.get(view.event)) + 1) % some.length]);
}

function showFilters() {
  // Setting a date that is being typed would move its cursor.
  for (const control of form.elements) if (control.value !== view[control.name]) control.value = view[control.name];
  const isFiltered = FILTERS.some((name) => view[name]);
  const all = counted(events.length, report.everything ? "event" : "main event");
  byId("status").textContent = isFiltered ? `${numbers.format(shown.length)} of ${all}` : all;
  byId("clear").hidden = !isFiltered;
  const spots = new Set(view.spots.split(" "));
  Object.assign(byId("places"), { hidden: !view.spots, textContent: `On the map: ${areaName(events.filter((event) => spots.has(event.spot)))} ×` });
}

function offer(name, label) {
  const options = largestFirst(grouped(events, (event) => event[name])).map(([value, own]) => [label(value), value, own.length]);
  if (name !== "story") options.sort(([one], [other]) => one.localeCompare(other));
  fill(form.elements[name], { disabled: !options.length && "" }, options.map(([text, value, count]) => new Option(`${shortened(text, 70)} (${numbers.format(count)})`, value)));
}

function start() {
  const stories = storyTitles.size > 0 && counted(storyTitles.size, "story", "stories");
  const countries = grouped(events, (event) => event.country).size;
  byId("summary").textContent =
    [counted(report.documents, "article"), stories, countries && counted(countries, "country", "countries")].filter(Boolean).join(" · ");
  document.title = `Events in ${counted(report.documents, "article")}`;
  if (!events.length) {
    byId("save").hidden = byId("skip").hidden = true;
    refill(byId("nothing"), html("h2", null, "No events"), report.advice.map((line) => html("p", null, sentence(line)))).hidden = false;
    return;
  }
  byId("report").hidden = false;
  offer("type", spaced);
  offer("country", countryName);
  offer("story", (story) => storyTitles.get(story));
  const [hasDates, hasPlaces] = [events.some((event) => event.date), countries > 0];
  form.elements.from.disabled = form.elements.to.disabled = !hasDates;
  document.body.classList.toggle("no-pictures", !hasDates && !hasPlaces);
  const used = grouped(events, (event) => event.family);
  refill(byId("legend"), Object.entries(FAMILIES).map(([family, name]) => used.has(family) && html("li", { class: `kind ${family}` }, name)));

  const reload = () => (readAddress(), change({ ...view }));
  const unset = (...names) => () => (change(Object.fromEntries(names.map((name) => [name, ""]))), byId("events").focus({ preventScroll: true }));
  form.addEventListener("input", ({ target }) => change({ [target.name]: target.value }));
  form.addEventListener("submit", (submission) => submission.preventDefault());
  byId("clear").addEventListener("click", unset(...FILTERS));
  byId("places").addEventListener("click", unset("spots"));
  byId("skip").addEventListener("click", (click) => (click.preventDefault(), byId("events").focus()));
  addEventListener("hashchange", reload);
  addEventListener("keydown", (key) => {
    if (byId("article").open || key.target.matches("input, select")) return;
    if (key.key === "Escape" && view.event) choose(null);
    if (key.key === "/") key.preventDefault(), form.elements.q.focus();
  });
  isCovering.addEventListener("change", cover);
  reload();
  new ResizeObserver(() => drawPictures(true)).observe(byId("map"));
}

start();
