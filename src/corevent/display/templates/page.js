// The page's filters.
document.addEventListener("DOMContentLoaded", () => {
  const form = document.getElementById("filters");
  const status = document.getElementById("status");
  const everything = status.textContent;
  const articles = [...document.querySelectorAll("article")];
  const entries = document.querySelectorAll(".documents tbody tr");
  const typeButtons = document.querySelectorAll(".types button");
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

  // Read from the page at the first use of a filter, so that opening the page costs nothing.
  let contents;
  const read = (article) => ({
    stacks: Array.from(article.querySelectorAll(".stack"), (stack) => ({
      tags: Array.from(stack.querySelectorAll(".tag"), (element) => ({ element, ...element.dataset })),
      marks: Array.from(stack.querySelectorAll("mark"), (element) => ({
        element,
        events: element.dataset.event.split(" "),
      })),
    })),
    buttons: Array.from(article.querySelectorAll(".events button"), (button) => ({
      element: button.parentElement,
      event: button.dataset.event,
    })),
  });

  function filterDocument({ stacks, buttons }, wanted) {
    const events = new Set();
    let mentions = 0;
    for (const { tags, marks } of stacks) {
      const here = new Set();
      for (const tag of tags) {
        const shown = wanted(tag);
        tag.element.toggleAttribute("hidden", !shown);
        if (!shown) continue;
        here.add(tag.event);
        events.add(tag.event);
        if (!("continued" in tag)) mentions += 1;
      }
      for (const mark of marks) mark.element.classList.toggle("off", !mark.events.some((event) => here.has(event)));
    }
    for (const { element, event } of buttons) element.toggleAttribute("hidden", !events.has(event));
    return mentions;
  }

  function filter() {
    const { type = "*", realis = "*", notes = "*", score = 0 } = Object.fromEntries(new FormData(form));
    const active = [type, realis, notes].some((value) => value !== "*") || score > 0;
    const kinds = notes.split(", ");
    const wanted = (tag) =>
      (type === "*" || tag.type === type) &&
      (realis === "*" || tag.realis === realis) &&
      (notes === "*" || tag.notes?.split(", ").some((kind) => kinds.includes(kind))) &&
      !(score > 0 && Number(tag.score) < score);

    contents ??= articles.map(read);
    let mentions = 0;
    let documents = 0;
    articles.forEach((article, index) => {
      const found = filterDocument(contents[index], wanted);
      mentions += found;
      documents += found > 0;
      if (entries.length) article.hidden = entries[index].hidden = active && !found;
    });
    status.textContent = active ? `Showing ${counted(mentions, "mention")} in ${counted(documents, "document")}` : everything;
    for (const button of typeButtons) button.setAttribute("aria-pressed", button.value === type);
    if (form.elements.least) form.elements.least.value = Number(score).toFixed(2);
    form.querySelector("[type=reset]").hidden = !active;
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
