// The chosen event: each value with the sentence that gives it, its causes and effects, and its articles.
const detail = (() => {
  const panel = byId("detail");
  const [FEW, MOST_EARLIER] = [6, 8];
  const ROLES = new Map(Object.entries({
    agent: "who", attacker: "who", patient: "whom", victim: "whom", target: "whom",
    place: "where", origin: "where", destination: "where", time: "when",
  }));
  let data;

  /** Offsets count code points, and a JavaScript string counts the halves of some. */
  function slice(article, start, end) {
    article.points ??= /[\ud800-\udfff]/.test(article.text) && Array.from(article.text);
    return article.points ? article.points.slice(start, end).join("") : article.text.slice(start, end);
  }

  /** Mark spans in a stretch of an article. Where they overlap, a trigger wins, and then the shorter one. */
  function marked(article, start, end, marks) {
    const cuts = [...new Set([start, end, ...marks.flatMap(([from, to]) => [from, to])])]
      .filter((cut) => cut >= start && cut <= end)
      .sort((one, other) => one - other);
    const ranked = [...marks].sort((one, other) => one.length - other.length || one[1] - one[0] - (other[1] - other[0]));
    return cuts.slice(1).map((to, place) => {
      const text = slice(article, cuts[place], to);
      const mark = ranked.find((each) => each[0] <= cuts[place] && to <= each[1]);
      if (!mark) return text;
      const role = mark[2];
      return html("mark", { class: role ? `role ${ROLES.get(role.toLowerCase()) ?? ""}` : "trigger", title: role ?? "Trigger" }, text);
    });
  }

  const quote = ([article, start, end, marks]) => html("blockquote", null, marked(data.articles[article], start, end, marks));

  function citation(number, marks) {
    const article = data.articles[number];
    return html(
      "p", { class: "cite" },
      html("button", { type: "button", class: "link", onclick: () => read(article, marks) }, article.title),
      html("span", null, [article.date && dateName(article.date), article.id].filter(Boolean).join(" · ")),
    );
  }

  function read(article, marks) {
    const dialog = byId("article");
    const original = /^https?:\/\//i.test(article.url) && html("a", { href: article.url, target: "_blank", rel: "noopener noreferrer" }, "Open the original");
    const about = [article.date && dateName(article.date), article.id, article.credit, original].filter(Boolean);
    refill(
      dialog,
      html("div", { class: "top" }, html("h2", { id: "article-title" }, article.title), closer("Close the article", () => dialog.close())),
      html("p", { class: "about" }, about.map((each, place) => [place > 0 && " · ", each])),
      html("div", { class: "text", tabindex: 0 }, marked(article, 0, article.text.length, marks)),
    ).showModal();
    dialog.querySelector("mark.trigger")?.scrollIntoView({ block: "nearest" });
  }

  const closer = (label, onclick) => html("button", { type: "button", class: "close", "aria-label": label, onclick }, "×");
  const part = (title, items) => items.length > 0 && html("section", null, html("h3", null, title), items);

  /** Draw the first few of a long list, and the rest when asked. */
  function few(items, draw) {
    const onclick = ({ target }) => {
      const rest = html("div", { tabindex: -1 }, items.slice(FEW).map(draw));
      target.replaceWith(rest);
      rest.focus({ preventScroll: true });
    };
    const more = items.length > FEW && html("button", { type: "button", class: "link", onclick }, `Show ${numbers.format(items.length - FEW)} more`);
    return [...items.slice(0, FEW).map(draw), more].filter(Boolean);
  }

  /** A value, which opens to the sentences behind it. Where sources disagree, it is open from the start. */
  function fact(event, title, column, value, note, spell = String) {
    const { taken, claims } = data.events[event.index];
    const source = taken[column] ?? (column === "where" && taken.country);
    if (!source) return null;
    const same = (claim) => JSON.stringify(claim) === JSON.stringify(source);
    const rivals = (claims[column] ?? []).filter(([, claim]) => !same(claim)).reverse();
    const others = [...new Set(rivals.map(([each]) => each))].filter((each) => each !== event[column]);
    const line = ([each, claim]) =>
      html("div", { class: "claim" }, others.length > 0 && html("b", null, spell(each ?? value)), html("div", null, quote(claim), citation(claim[0], claim[3])));
    const aside = [note, others.length > 0 && `also reported: ${others.slice(0, FEW).map(spell).join(", ")}`].filter(Boolean).join("; ");
    return html(
      "details", { class: column, open: others.length > 0 && ["killed", "injured"].includes(column) && "" },
      html("summary", null, html("span", null, title), html("span", null, html("b", null, value), " ", aside && html("small", null, aside))),
      few([[event[column], source], ...rivals], line),
    );
  }

  function neighbour(other) {
    if (Array.isArray(other)) {
      const [article, , , marks] = other;
      const [trigger, ...roles] = marks.map(([start, end, role]) => [ROLES.get(role?.toLowerCase()), slice(data.articles[article], start, end)]);
      const words = [trigger, roles.find(([role]) => role === "whom") ?? roles.find(([role]) => role === "who")];
      return html(
        "button", { type: "button", class: "neighbour", onclick: () => read(data.articles[article], marks) },
        html("span", { class: "minor" }, words.filter(Boolean).map(([, text]) => text).join(": ")), html("small", null, "in the article"),
      );
    }
    const event = events[other];
    return html(
      "button", { type: "button", class: "neighbour", onclick: () => choose(event) },
      html("span", { class: `kind ${event.family}` }, event.kind), " ",
      html("span", null, event.whom ?? event.who ?? event.what),
      event.date && html("small", null, dateName(event.date)),
    );
  }

  /** What came before an earlier event came before this one too. The nearest come first. */
  function before(event) {
    const found = new Set([event.index]);
    for (const index of found) {
      if (found.size > MOST_EARLIER) break;
      for (const earlier of data.events[index].earlier) found.add(earlier);
    }
    return [...found].slice(1).filter((index) => !data.events[event.index].causes.includes(index));
  }

  function sources(event) {
    const articles = [...grouped(data.events[event.index].mentions, ([article]) => article)];
    const firsts = new Map([...articles].reverse().map(([number]) => [data.articles[number].source, number]));
    return few(articles.reverse(), ([number, mentions]) => {
      const marks = mentions.flatMap((mention) => mention[3]);
      const first = firsts.get(data.articles[number].source);
      const sentences = [...grouped(mentions, (mention) => mention[1]).values()];
      return html(
        "div", { class: "source" }, citation(number, marks),
        first === number
          ? sentences.map((own) => quote([...own[0].slice(0, 3), own.flatMap((mention) => mention[3])]))
          : html("p", { class: "hint" }, `A reprint of ${data.articles[first].id}, and not counted again.`),
      );
    });
  }

  function describe(event) {
    data ??= embedded("detail-data");
    const { causes, effects, taken } = data.events[event.index];
    const NOTES = { publication: "the day of the first article", story: "where the story is set", "related event": "from a related event" };
    const toll = (title, column) => event[column] != null && fact(event, title, column, numbers.format(event[column]), null, numbers.format);
    return [
      html(
        "div", { class: "top" },
        html("h2", null, html("span", { class: `kind ${event.family}` }, event.kind), qualifiers(event)),
        closer("Close the event", () => choose(null)),
      ),
      event.story && html("button", { type: "button", class: "link of-story", onclick: () => change({ story: event.story }) }, `Story: ${storyTitles.get(event.story)}`),
      html("div", { class: "evidence" }, quote(taken.evidence)),
      html(
        "div", { class: "facts" },
        event.date && fact(event, "When", "date", dateName(event.date), NOTES[event.date_from], dateName),
        fact(event, "Where", "where", placeName(event), NOTES[event.place_from]),
        fact(event, "Who", "who", event.who), fact(event, "Whom", "whom", event.whom),
        toll("Killed", "killed"), toll("Injured", "injured"),
      ),
      part("Caused by", few(causes, neighbour)),
      part("What it caused", few(effects, neighbour)),
      part("What came before", few(before(event), neighbour)),
      part(`In ${counted(event.articles, "article")}`, [
        html("p", { class: "key", "aria-hidden": "true" }, html("mark", { class: "trigger" }, "trigger"), ["who", "whom", "where", "when"].map((role) => html("mark", { class: `role ${role}` }, role))),
        sources(event),
      ]),
    ];
  }

  /** Until an event is chosen, the panel lists the stories. */
  function overview(some) {
    const stories = largestFirst(grouped(some, (event) => event.story)).slice(0, 50);
    const story = ([id, own]) => {
      const dates = own.filter((event) => event.date).map((event) => event.first).sort((one, other) => one - other);
      const about = [counted(own.length, "event"), largestFirst(grouped(own, (event) => event.country)).slice(0, 2).map(([code]) => countryName(code)).join(", "), dates.length && dateName(isoDay(dates[dates.length >> 1]).slice(0, 7))];
      return html(
        "button", { type: "button", class: "neighbour story", onclick: () => (change({ story: view.story ? "" : id }), panel.focus()) },
        html("b", null, storyTitles.get(id)), html("small", null, about.filter(Boolean).join(" · ")),
      );
    };
    return [
      html("p", { class: "hint" }, "Choose an event to see its sentences, its sources, and what led to it."),
      report.advice.map((line) => html("p", { class: "hint advice" }, sentence(line))),
      part(stories.length < 50 ? "Stories" : "The largest stories", stories.map(story)),
      html("p", { class: "hint" }, "A model read these articles, and it makes mistakes. A dotted date or place is the article's or the story's, and not stated for the event."),
    ];
  }

  function draw(some) {
    const event = eventsById.get(view.event);
    document.body.classList.toggle("open", Boolean(event));
    refill(panel, event ? describe(event) : overview(some)).scrollTop = 0;
  }

  byId("article").addEventListener("click", ({ target, currentTarget }) => target === currentTarget && target.close());
  return { draw };
})();

function sentence(line) {
  return line[0].toUpperCase() + line.slice(1);
}
