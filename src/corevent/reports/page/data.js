// The events, the view of them that the address holds, and what every part of the page draws with.
const byId = (id) => document.getElementById(id);
const embedded = (id) => JSON.parse(byId(id).textContent);
const report = embedded("table-data");
const DAY = 864e5;

/** Strings become text nodes, so that nothing in an article is ever read as markup. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const SVG = document.querySelector("svg").namespaceURI;
const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);
const refill = (node, ...children) => (node.replaceChildren(), fill(node, null, children));

function grouped(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (groups.has(name)) groups.get(name).push(item);
    else if (name != null) groups.set(name, [item]);
  }
  return groups;
}
const largestFirst = (groups) => [...groups].sort((one, other) => other[1].length - one[1].length);
const extent = (values) =>
  values.reduce(([least, most], value) => [Math.min(least, value), Math.max(most, value)], [Infinity, -Infinity]);

const numbers = new Intl.NumberFormat("en");
const counted = (count, one, many = one + "s") => `${numbers.format(count)} ${count === 1 ? one : many}`;
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const shortened = (text, most) => (text.length > most ? text.slice(0, Math.max(0, most - 1)).trimEnd() + "…" : text);
const spaced = (label) => label.replace(/_/g, " ").replace(/([a-z])([A-Z])/g, "$1 $2");

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const isoDay = (time) => new Date(time).toISOString().slice(0, 10);
function dateName(value) {
  const [year, month, day] = value.split("-");
  if (month?.startsWith("W")) return `Week ${+month.slice(1)}, ${year}`;
  return [day && parseInt(day, 10), MONTHS[month - 1], year].filter(Boolean).join(" ");
}

const regions = new Intl.DisplayNames("en", { type: "region" });
const countryNames = new Map();
function countryName(code) {
  if (!countryNames.has(code)) countryNames.set(code, regions.of(code));
  return countryNames.get(code);
}
function placeName(event) {
  const country = event.country && countryName(event.country);
  return [...new Set([event.where, country].filter(Boolean))].join(", ");
}
/** Name the places of some events at once. */
function areaName(some) {
  const [spots, countries] = [grouped(some, (event) => event.spot), largestFirst(grouped(some, (event) => event.country))];
  if (spots.size === 1) return some[0].where;
  return countries.length > 2 ? counted(countries.length, "country", "countries") : countries.map(([code]) => countryName(code)).join(", ");
}

const storyTitles = new Map(Object.entries(report.stories));
const families = new Map(Object.entries(report.families));
const FAMILIES = {
  violence: "Violence and unrest", casualties: "Deaths and injuries", hazard: "Disasters and accidents",
  justice: "Crime and justice", politics: "Politics", business: "Business", other: "Other",
};

const events = report.rows.map((cells, index) => {
  const event = { index, cells };
  report.columns.forEach((column, place) => (event[column] = cells[place]));
  const family = families.get(event.type) ?? "other";
  event.family = family in FAMILIES ? family : "casualties";
  event.kind = event.type ? spaced(event.type) : "Event";
  [event.first, event.last] = report.periods[event.date]?.map(Date.parse) ?? [null, null];
  event.spot = event.latitude == null ? null : `${event.latitude},${event.longitude}`;
  return event;
});
const eventsById = new Map(events.map((event) => [event.event, event]));
const headline = (event) => [event.kind, event.whom ?? event.who ?? event.what].join(": ");
const commonestFamily = (some) =>
  largestFirst(grouped(some, (event) => (event.family === "other" ? null : event.family)))[0]?.[0] ?? "other";

const FILTERS = ["q", "type", "country", "story", "from", "to", "spots"];
const view = {};
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const name of [...FILTERS, "sort", "event"]) view[name] = given.get(name) ?? "";
}
function writeAddress() {
  history.replaceState(null, "", "#" + new URLSearchParams(Object.entries(view).filter(([, value]) => value)));
}

function searchable(event) {
  const { what, who, whom, type, kind, evidence, sources, date, story } = event;
  const words = [what, who, whom, type, kind, evidence, sources, date, event.event, placeName(event), storyTitles.get(story)];
  return (event.words ??= plain(words.join("\n")));
}
function matching() {
  const words = plain(view.q).split(/\s+/).filter(Boolean);
  const [from, to] = [Date.parse(view.from), Date.parse(view.to)];
  const spots = view.spots && new Set(view.spots.split(" "));
  return events.filter(
    (event) =>
      ["type", "country", "story"].every((name) => !view[name] || event[name] === view[name]) &&
      (isNaN(from) || (event.date && event.last >= from)) &&
      (isNaN(to) || (event.date && event.first <= to)) &&
      (!spots || spots.has(event.spot)) &&
      words.every((word) => (event.words ?? searchable(event)).includes(word)),
  );
}

/** Make many controls one stop for Tab, with the arrow keys, Home and End to move among them. */
function rove(container, selector) {
  container.addEventListener("focusin", ({ target }) => {
    if (target.matches(selector)) setTabStop(container, selector, target);
  });
  container.addEventListener("keydown", (key) => {
    const all = [...container.querySelectorAll(selector)];
    const at = all.indexOf(key.target);
    const next = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: all.length - 1 };
    if (at < 0 || key.altKey || key.metaKey) return;
    if (key.key in next) all[next[key.key]]?.focus();
    else if (key.target instanceof SVGElement && ["Enter", " "].includes(key.key)) {
      key.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    } else return;
    key.preventDefault();
  });
}
function setTabStop(container, selector, stop = container.querySelector(selector)) {
  for (const each of container.querySelectorAll(`${selector}[tabindex="0"]`)) each.setAttribute("tabindex", -1);
  stop?.setAttribute("tabindex", 0);
}

/** A dot on the map or the timeline, which stands for one event or several. */
function dot(some, x, y, radius, label, onclick) {
  const chosen = some.some((event) => event.event === view.event);
  return svg(
    "g",
    {
      class: `dot ${commonestFamily(some)}${chosen ? " chosen" : ""}`, transform: `translate(${x} ${y})`,
      role: "button", tabindex: -1, "aria-label": label, "data-first": some[0].index, onclick,
    },
    svg("title", null, label),
    svg("circle", { class: "ring", r: radius + 3.5 }),
    svg("circle", { r: radius }),
    some.length > 1 && radius >= 8 && svg("text", { dy: "0.35em" }, some.length > 999 ? `${Math.round(some.length / 1000)}k` : some.length),
  );
}
/** Replace a picture's dots, and keep the keyboard's place among them. */
function redrawDots(container, ...children) {
  const first = container.contains(document.activeElement) && document.activeElement.dataset.first;
  refill(container, children);
  setTabStop(container, ".dot");
  if (first) (container.querySelector(`[data-first="${first}"]`) ?? container.querySelector(".dot"))?.focus();
}
/** Show a picture, or in its place the reason that there is none. */
function explain(section, reason) {
  section.classList.toggle("blank", Boolean(reason));
  Object.assign(section.querySelector(".empty"), { hidden: !reason, textContent: reason || "" });
  return Boolean(reason);
}
