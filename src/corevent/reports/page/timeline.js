// The timeline: a lane for each of the largest stories, and where there are more, bars that count all events.
const timeline = (() => {
  const section = byId("timeline");
  const picture = section.querySelector("svg");
  const [MARGIN, AXIS, LANE, CELL] = [22, 24, 32, 20];
  let timeAt;

  const middle = (event) => (event.first + event.last + DAY) / 2;

  /** A few events of long ago would squeeze all the others into a corner, so they are left outside. */
  function domain(dated) {
    const times = dated.map(middle).sort((one, other) => one - other);
    const [low, high] = [0.15, 0.85].map((share) => times[Math.round(share * (times.length - 1))]);
    const reach = Math.max(high - low, 30 * DAY);
    const [least, most] = extent(times.filter((time) => time >= low - reach && time <= high + reach));
    const [from, to] = [Date.parse(view.from), Date.parse(view.to) + DAY];
    if (to > from) return [from, to];
    const padding = Math.max((most - least) / 50, 1.5 * DAY);
    return [least - padding, most + padding];
  }

  /** Find the first days of at most so many days, weeks, months or years, and name them. */
  function ticks(start, end, most) {
    const days = (end - start) / DAY / most;
    const months = days > 14 && ([1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000].find((n) => n * 30.4 >= days) ?? 24000);
    const step = [1, 2, 7, 14].find((n) => n >= days) * DAY;
    const date = new Date(start);
    date.setUTCHours(0, 0, 0, 0);
    if (months) date.setUTCFullYear(0, Math.floor((date.getUTCFullYear() * 12 + date.getUTCMonth()) / months) * months, 1);
    const found = [];
    for (let year; date <= end; months ? date.setUTCMonth(date.getUTCMonth() + months) : date.setTime(+date + step)) {
      const isNewYear = year !== date.getUTCFullYear();
      const parts = [!months && date.getUTCDate(), months < 12 && MONTHS[date.getUTCMonth()], isNewYear && date.getUTCFullYear()];
      found.push({ time: +date, name: parts.filter(Boolean).join(" "), isDay: !months });
      if (date >= start + (end - start) / 16) year = date.getUTCFullYear();
    }
    return found;
  }

  function narrow(some, more) {
    const [from, to] = extent(some.flatMap((event) => [event.first, event.last])).map(isoDay);
    change({ from, to, ...more });
  }

  /** A dot of several events narrows the view to them, and when it cannot, steps through them. */
  function lane(story, own, x, top, height, width) {
    const y = top + height / 2 + 7;
    const cells = [];
    for (const event of [...own].sort((one, other) => middle(one) - middle(other))) {
      if (cells.length && x(middle(event)) - x(middle(cells.at(-1)[0])) < CELL) cells.at(-1).push(event);
      else cells.push([event]);
    }
    const dots = cells.map((some) => {
      const dates = [...new Set([some[0].date, some.at(-1).date])].map(dateName).join(" to ");
      const label = `${dates}. ${some.length > 1 ? counted(some.length, "event") : headline(some[0])}`;
      const onclick = () => (some.length > 1 && (view.story !== (story ?? "") || !view.from) ? narrow(some, { story: story ?? "" }) : step(some));
      return dot(some, x(middle(some[0])), y, some.length > 9 ? 9.5 : some.length > 1 ? 8 : 5, label, onclick);
    });
    const [left, right] = [cells[0][0], cells.at(-1)[0]].map((event) => x(middle(event)));
    const title = shortened(storyTitles.get(story) ?? "", Math.min(60, Math.floor((width - 2 * MARGIN) / 6.4)));
    const fits = left + title.length * 6.4 < width;
    const place = { x: fits ? left - 6 : Math.max(right + 6, title.length * 6.4), "text-anchor": fits ? "start" : "end" };
    return [
      svg("line", { class: "span", x1: left, x2: right, y1: y, y2: y }),
      svg("text", { class: "story", ...place, y: y - 13, onclick: () => change({ story: view.story ? "" : story }) }, title),
      dots,
    ];
  }

  function bars(inside, [start, end], x, bottom, height, width) {
    const edges = [...ticks(start, end, width / 7).map(({ time }) => Math.max(time, start)), end];
    const bins = grouped(inside, (event) => edges.findLastIndex((edge) => edge <= middle(event)));
    const most = largestFirst(bins)[0][1].length;
    const chosen = eventsById.get(view.event);
    const drawn = [...bins].map(([bin, some]) => {
      const [from, to] = [edges[bin], edges[bin + 1] ?? end];
      const tall = Math.max(2, (some.length / most) * height);
      const range = { from: isoDay(from), to: isoDay(to - 1) };
      return svg(
        "rect",
        {
          class: some.includes(chosen) ? "bar chosen" : "bar", x: x(from), y: bottom - tall, height: tall,
          width: Math.max(1, x(to) - x(from) - 1), onclick: () => change(range),
        },
        svg("title", null, `${dateName(range.from)} to ${dateName(range.to)}: ${counted(some.length, "event")}`),
      );
    });
    return [drawn, svg("text", { class: "tick", x: MARGIN, y: bottom - height - 4 }, `All stories: up to ${counted(most, "event")} a bar`)];
  }

  function draw(shown) {
    const dated = shown.filter((event) => event.date);
    const none = events.some((event) => event.date)
      ? shown.length ? "None of these events has a date." : "No event matches these filters."
      : "No dates were found for these events.";
    byId("timeline-note").textContent = "";
    if (explain(section, !dated.length && none)) return;
    const { width, height } = picture.getBoundingClientRect();
    const [start, end] = domain(dated);
    const x = (time) => MARGIN + ((time - start) / (end - start)) * (width - 2 * MARGIN);
    timeAt = (at) => start + Math.min(1, Math.max(0, (at - MARGIN) / (width - 2 * MARGIN))) * (end - start);
    const inside = dated.filter((event) => middle(event) >= start && middle(event) <= end);
    const stories = largestFirst(grouped(inside, (event) => event.story ?? ""));
    const bottom = height - AXIS;
    const barHeight = stories.length * LANE > bottom ? Math.max(30, 0.3 * bottom) : 0;
    const room = bottom - (barHeight && barHeight + 18);
    const lanes = stories.slice(0, Math.floor(room / LANE)).map(([story, own]) => [story, own, extent(own.map(middle))[0]]);
    const laneHeight = Math.min(room / lanes.length, 2 * LANE);
    redrawDots(
      picture,
      ticks(start, end, width / 80).map(({ time, name, isDay }) => {
        const at = x(time + (isDay ? DAY / 2 : 0));
        return at >= name.length * 3.3 && time >= start && at <= width - MARGIN && [
          svg("line", { class: "grid", x1: at, x2: at, y2: bottom + 4 }),
          svg("text", { class: "tick", x: at, y: height - 7, "text-anchor": "middle" }, name),
        ];
      }),
      barHeight > 0 && bars(inside, [start, end], x, bottom, barHeight, width),
      lanes
        .sort((one, other) => one[2] - other[2])
        .map(([story, own], place) => lane(story || null, own, x, place * laneHeight, laneHeight, width)),
    );
    const left = [[shown.length - dated.length, "with no date"], [dated.length - inside.length, "outside these dates"]];
    byId("timeline-note").textContent =
      left.filter(([count]) => count).map(([count, why]) => `${numbers.format(count)} ${why}`).join(", ");
  }

  picture.addEventListener("pointerdown", (down) => {
    if (down.button || down.pointerType === "touch" || down.target.closest(".dot")) return;
    const { left, height } = picture.getBoundingClientRect();
    const brush = svg("rect", { class: "brush", height: height - AXIS });
    const ends = (now) => extent([down.clientX - left, now.clientX - left]);
    drag(
      down,
      (now) => picture.append(fill(brush, { x: ends(now)[0], width: ends(now)[1] - ends(now)[0] }, [])),
      (now) => {
        const [from, to] = ends(now).map((at) => isoDay(timeAt(at)));
        change({ from, to });
      },
    );
  });
  rove(picture, ".dot");
  return { draw };
})();

/** Follow a pointer that has moved far enough not to be a click. */
function drag(down, onMove, onEnd) {
  const ended = new AbortController();
  const surface = down.currentTarget;
  let isDragging = false;
  const follow = (type, listener) => addEventListener(type, listener, { signal: ended.signal });
  follow("pointermove", (now) => {
    if (!isDragging && Math.hypot(now.clientX - down.clientX, now.clientY - down.clientY) < 5) return;
    isDragging = true;
    surface.setPointerCapture(down.pointerId);
    onMove(now);
  });
  follow("pointerup", (now) => (ended.abort(), isDragging && onEnd?.(now)));
  follow("pointercancel", () => ended.abort());
}
