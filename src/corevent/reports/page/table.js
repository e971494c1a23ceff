// The table. It draws a hundred rows at a time, and more as the reader nears their end.
const table = (() => {
  const STEP = 100;
  const [scroll, head, body] = [".scroll", "thead tr", "tbody"].map((part) => byId("events").querySelector(part));
  const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
  const borrowed = (is, reason, content) => (is ? html("span", { class: "borrowed", title: reason }, content) : content);
  const toll = (name) => (event) =>
    event[name] != null &&
    html("span", event.counted_in && { class: "repeated", title: "Also counted in the row of its cause" }, numbers.format(event[name]));
  const COLUMNS = {
    date: {
      title: "Date", key: (event) => event.first,
      show: (event) => event.date && borrowed(event.date_from === "publication", "The day of the first article", dateName(event.date)),
    },
    type: {
      title: "Event", key: (event) => `${event.kind} ${event.what}`,
      show: (event) => [
        html("button", { type: "button", tabindex: -1, class: `kind ${event.family}` }, event.kind),
        qualifiers(event),
      ],
    },
    who: { title: "Who", key: (event) => event.who },
    whom: { title: "Whom", key: (event) => event.whom },
    where: {
      title: "Where", key: (event) => placeName(event) || null,
      show: (event) => placeName(event) && borrowed(event.place_from === "story", "Where the story is set", placeName(event)),
    },
    evidence: { title: "Evidence", key: (event) => event.evidence },
    killed: { title: "Killed", key: (event) => event.killed, show: toll("killed"), falling: true },
    injured: { title: "Injured", key: (event) => event.injured, show: toll("injured"), falling: true },
    articles: { title: "Articles", key: (event) => event.articles, falling: true },
  };
  // A column with nothing in it gives its room to the others, and with no participants the sentence tells the event.
  const has = (name) => events.some((event) => COLUMNS[name].key(event) != null);
  const names = Object.keys(COLUMNS).filter((name) => (name === "evidence" ? !has("who") && !has("whom") : has(name)));
  let rows = [];

  function order() {
    const name = view.sort.replace(/^-/, "");
    return names.includes(name) ? [name, view.sort.startsWith("-") ? -1 : 1] : ["articles", -1];
  }

  /** Empty cells come last in either direction. Among equals, the gravest events come first, and then the newest. */
  function sorted(some) {
    const [name, direction] = order();
    const compare = (one, other) => (typeof one === "number" ? one - other : collator.compare(one, other));
    const victims = (event) => (event.counted_in ? 0 : (event.killed ?? 0) + (event.injured ?? 0));
    return some
      .map((event) => [COLUMNS[name].key(event), event])
      .sort(
        ([one, first], [other, second]) =>
          (one == null || other == null ? (one == null) - (other == null) : direction * compare(one, other)) ||
          victims(second) - victims(first) || (second.first ?? -Infinity) - (first.first ?? -Infinity),
      )
      .map(([, event]) => event);
  }

  function row(event) {
    const cells = names.map((name) => {
      const { title, key, show = key } = COLUMNS[name];
      return html("td", { class: name, "data-title": title }, show(event));
    });
    return html("tr", { "data-index": event.index, onclick: () => choose(event) }, cells);
  }

  function extend(count = STEP) {
    fill(body, null, rows.slice(body.rows.length, body.rows.length + count).map(row));
    const left = rows.length - body.rows.length;
    Object.assign(byId("more"), { hidden: !left, textContent: `Show more (${numbers.format(left)} left)` });
    mark();
  }

  function mark() {
    const chosen = body.querySelector(`[data-index="${eventsById.get(view.event)?.index}"]`);
    body.querySelector("[aria-current]")?.removeAttribute("aria-current");
    chosen?.setAttribute("aria-current", "true");
    if (!body.contains(document.activeElement)) setTabStop(body, "button", chosen?.querySelector("button"));
    return chosen;
  }

  /** Bring the chosen row into sight, unless it is so far down that drawing the way there would be slow. */
  function reveal() {
    const missing = rows.indexOf(eventsById.get(view.event)) + 1 - body.rows.length;
    if (missing > 0 && missing <= 5 * STEP) extend(missing);
    const chosen = mark();
    if (scroll.scrollHeight > scroll.clientHeight) chosen?.scrollIntoView({ block: "nearest" });
    return chosen;
  }

  function draw(some) {
    rows = sorted(some);
    const [name, direction] = order();
    for (const cell of head.cells) {
      cell.setAttribute("aria-sort", cell.className !== name ? "none" : direction > 0 ? "ascending" : "descending");
    }
    byId("order").value = (direction < 0 ? "-" : "") + name;
    body.replaceChildren();
    scroll.scrollTop = 0;
    scroll.querySelector(".empty").hidden = rows.length > 0;
    extend();
  }

  /** Write the rows as `corevent report` does: an apostrophe keeps a spreadsheet from running a cell. */
  function save() {
    const cell = (value) => {
      let text = typeof value === "boolean" ? (value ? "True" : "False") : String(value ?? "");
      text = text.replace(/([;\t\r\n])(?='*[ "]*[=+\-@＝＋－＠])/g, "$1'");
      if (/^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/.test(text) && !/^-\d+(?:\.\d+)?$/.test(text)) text = "'" + text;
      return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    };
    const lines = [report.columns, ...rows.map((event) => event.cells)].map((cells) => cells.map(cell).join(",") + "\r\n");
    const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
    html("a", { href, download: "events.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  for (const name of names) {
    const { title, falling } = COLUMNS[name];
    const onclick = () => {
      const [current, direction] = order();
      change({ sort: ((current === name ? direction > 0 : falling) ? "-" : "") + name });
    };
    head.append(html("th", { scope: "col", class: name }, html("button", { type: "button", onclick }, title)));
    byId("order").append(new Option(`${title} ↑`, name), new Option(`${title} ↓`, "-" + name));
  }
  byId("order").addEventListener("change", ({ target }) => change({ sort: target.value }));
  byId("more").addEventListener("click", () => extend());
  byId("save").addEventListener("click", save);
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && extend()).observe(byId("more"));
  rove(body, "button");
  return { draw, reveal };
})();

/** What follows an event's type: its own word, and a warning if it is not said to have happened. */
function qualifiers({ kind, what, realis }) {
  const tag = new Map([["generic", "in general"], ["other", "not actual"]]).get(realis?.toLowerCase());
  return [
    what !== kind.toLowerCase() && [" ", html("span", { class: "what" }, what)],
    tag && [" ", html("span", { class: "tag", title: "Planned, denied, alleged or habitual" }, tag)],
  ];
}
