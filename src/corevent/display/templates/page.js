// The page's filters, and the counts that follow them.
document.addEventListener("DOMContentLoaded", () => {
  const form = document.getElementById("filters");
  const status = document.getElementById("status");
  const everything = status.textContent;
  const articles = [...document.querySelectorAll("article")];
  const entries = document.querySelectorAll(".documents tbody tr");
  const typeButtons = [...document.querySelectorAll(".types button")];
  const compared = Boolean(form.elements.notes);
  const number = (count) => count.toLocaleString("en");
  const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
  const spelt = (name, key) => key && [...(form.elements[name]?.options ?? [])].find(({ value }) => value === key)?.text;

  function grouped(items, keyOf) {
    const groups = new Map();
    for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
    return groups;
  }
  const commonest = (tags, name) =>
    [...grouped(tags.filter((tag) => tag[name]), (tag) => tag[name])].sort((a, b) => b[1].length - a[1].length);

  // Read from the page at the first use of a filter, so that opening the page costs nothing.
  let contents;
  function readTag(element) {
    const notes = [];
    for (let next = element.nextElementSibling; next?.matches(".note"); next = next.nextElementSibling) notes.push(next);
    const mistakes = (element.dataset.mistakes ?? "").split(",").filter(Boolean);
    return { ...element.dataset, element, notes, mistakes, side: Number(element.dataset.event[0] === "P") };
  }
  const read = (article) => ({
    stacks: Array.from(article.querySelectorAll(".stack"), (stack) => ({
      tags: Array.from(stack.querySelectorAll(".tag"), readTag),
      marks: stack.querySelectorAll("mark"),
    })),
    listed: article.querySelectorAll(".events button"),
    related: article.querySelectorAll(".relations button"),
  });

  // Returns the mentions that pass.
  function filterText({ stacks }, wanted, isAsked) {
    return stacks.flatMap(({ tags, marks }) => {
      const shown = tags.filter(wanted);
      for (const tag of tags) {
        tag.element.hidden = !shown.includes(tag);
        for (const note of tag.notes) note.hidden = tag.element.hidden || !isAsked(note.dataset.kind);
      }
      for (const mark of marks) {
        const top = shown.findLast((tag) => mark.dataset.event.split(" ").includes(tag.event));
        mark.classList.toggle("off", !top);
        if (top) mark.dataset.realis = top.realis;
      }
      return shown.filter((tag) => !("continued" in tag));
    });
  }

  function recountArticle(article, { listed, related }, mentions) {
    const events = grouped(mentions, (tag) => tag.event);
    for (const button of related) button.disabled = !events.has(button.dataset.event);
    for (const button of listed) {
      const own = events.get(button.dataset.event);
      button.parentElement.hidden = !own;
      if (!own?.[0].words) continue;
      const words = [...grouped(own, (tag) => tag.words)].map(([text, { length }]) => (length > 1 ? `${text} \u00d7${length}` : text));
      const labels = ["type", "realis"].map((name) => spelt(name, commonest(own, name)[0]?.[0]));
      button.querySelector("span").textContent = words.join(", ");
      button.querySelector("small").textContent = labels.filter(Boolean).join(" \u00b7 ");
    }
    for (const list of article.querySelectorAll(".events section")) list.hidden = !list.querySelector("li:not([hidden])");
    article.querySelectorAll(".summary").forEach((summary, side) => {
      const own = mentions.filter((tag) => tag.side === side);
      summary.textContent = own.length ? `${counted(eventsOf(own), "event")}, ${counted(own.length, "mention")}` : "no events";
    });
  }

  const eventsOf = (mentions) => new Set(mentions.map((tag) => tag.event)).size;
  const kindOf = (mistake) => mistake.split(":")[0];
  const mistakesOf = (mentions) => [...new Set(mentions.flatMap((tag) => tag.mistakes))].map(kindOf);

  function recountEntry({ cells }, mentions, mistakes) {
    cells[1].textContent = number(compared ? mistakes : eventsOf(mentions));
    const types = commonest(mentions.filter((tag) => !tag.side), "type").slice(0, 3);
    cells[2].replaceChildren(
      ...types.flatMap(([key, { length }], place) => [
        `${place ? ", " : ""}${spelt("type", key)} `,
        Object.assign(document.createElement("small"), { textContent: length }),
      ]),
    );
  }

  function recountTypes(mentions, chosen) {
    const types = grouped(mentions, (tag) => tag.type);
    const most = Math.max(1, ...[...types.values()].map(({ length }) => length));
    for (const button of typeButtons) {
      const own = types.get(button.value) ?? [];
      const row = button.closest("tr");
      row.hidden = !own.length && button.value !== chosen;
      row.querySelectorAll(".count").forEach((cell, side) => (cell.textContent = number(own.filter((tag) => tag.side === side).length)));
      button.style.setProperty("--share", `${(100 * own.length) / most}%`);
      button.setAttribute("aria-pressed", button.value === chosen);
    }
  }

  function filter() {
    const chosen = Object.entries(Object.fromEntries(new FormData(form))).filter(([name, value]) =>
      form.elements[name].type === "range" ? value > 0 : value !== "*",
    );
    const { type, realis, notes, score = 0, salience = 0 } = Object.fromEntries(chosen);
    const isAsked = (kind) => [undefined, "any", kind].includes(notes);
    const passes = (tag) =>
      (type ?? tag.type) === tag.type &&
      (realis ?? tag.realis) === tag.realis &&
      !(score > 0 && Number(tag.score) < score) &&
      !(salience > 0 && Number(tag.salience) < salience);
    const wanted = (tag) => passes(tag) && (!notes || tag.mistakes.map(kindOf).some(isAsked));

    contents ??= articles.map(read);
    const mistakes = contents.map(({ stacks }) => mistakesOf(stacks.flatMap(({ tags }) => tags.filter(passes))));
    const found = articles.map((article, index) => {
      const mentions = filterText(contents[index], wanted, isAsked);
      recountArticle(article, contents[index], mentions);
      if (entries.length) {
        article.hidden = entries[index].hidden = chosen.length > 0 && !mentions.length;
        recountEntry(entries[index], mentions, mistakes[index].filter(isAsked).length);
      }
      return mentions;
    });
    recountTypes(found.flat(), type);
    for (const option of [...(form.elements.notes?.options ?? [])].slice(1)) {
      const count = mistakes.flat().filter((kind) => ["any", kind].includes(option.value)).length;
      option.text = option.text.replace(/\(.*\)$/, `(${number(count)})`);
    }
    const shown = notes ? counted(mistakes.flat().filter(isAsked).length, "mistake") : counted(found.flat().length, "mention");
    const documents = counted(found.filter(({ length }) => length).length, "document");
    status.textContent = chosen.length ? `Showing ${shown} in ${documents}` : everything;
    for (const output of form.querySelectorAll("output")) output.value = Number(output.previousElementSibling.value).toFixed(2);
    form.querySelector("[type=reset]").hidden = !chosen.length;
    form.dispatchEvent(new CustomEvent("filtered", { detail: chosen }));
  }

  form.addEventListener("input", filter);
  form.addEventListener("change", filter);
  // The fields take their first values only after this event.
  form.addEventListener("reset", () => setTimeout(filter));
  for (const button of typeButtons) {
    button.addEventListener("click", () => {
      form.elements.type.value = form.elements.type.value === button.value ? "*" : button.value;
      filter();
    });
  }
});
