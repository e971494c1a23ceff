// The map, in Miller's projection. Dots that would overlap are drawn as one.
const map = (() => {
  const section = byId("map");
  const picture = section.querySelector("svg");
  const outlines = embedded("outline-data");
  const [APART, MOST_SCALE, LEAST_SPAN] = [21, 250, 26];
  const RADIANS = Math.PI / 180;
  const shapes = new Map();
  // The point in the middle, in projected degrees, and the pixels to a degree.
  let camera = null;
  let spots = [];

  // The map is cut in the Bering Strait, which keeps Russia and Fiji whole.
  const east = (longitude) => (longitude < -169 ? longitude + 360 : longitude);
  const south = (latitude) => (-1.25 * Math.log(Math.tan(Math.PI / 4 + 0.4 * latitude * RADIANS))) / RADIANS;

  function drawLand() {
    const arcs = outlines.arcs.map((steps) => {
      const points = [];
      for (let at = 0, x = 0, y = 0; at < steps.length; at += 2) {
        points.push([(x += steps[at]) * outlines.step, south((y += steps[at + 1]) * outlines.step)]);
      }
      return points;
    });
    function ring(numbers) {
      let previous;
      const points = numbers.flatMap((number) => (number < 0 ? [...arcs[~number]].reverse() : arcs[number]))
        .map(([x, y]) => [(previous = x - 360 * Math.round((x - (previous ?? x)) / 360)), y]);
      const [least, most] = extent(points.map(([x]) => x));
      const shift = east((least + most) / 2) - (least + most) / 2;
      return `M${points.map(([x, y]) => `${(x + shift).toFixed(2)} ${y.toFixed(2)}`).join(" ")}Z`;
    }
    for (const [code, rings] of Object.entries(outlines.countries)) {
      const onclick = ({ currentTarget }) => currentTarget.matches(".reported") && change({ country: view.country ? "" : code });
      shapes.set(code, svg("path", { d: rings.map(ring).join(""), onclick }, code && svg("title", null, countryName(code))));
    }
    refill(byId("land"), [...shapes.values()]);
  }

  function fit() {
    const { width, height } = picture.getBoundingClientRect();
    const points = spots.length ? spots : [{ x: -130, y: south(65) }, { x: 160, y: south(-45) }];
    const [[left, right], [top, bottom]] = [extent(points.map(({ x }) => x)), extent(points.map(({ y }) => y))];
    const scale = Math.min((width - 110) / (right - left), (height - 80) / (bottom - top), width / LEAST_SPAN);
    camera = { x: (left + right) / 2, y: (top + bottom) / 2, scale: Math.max(scale, 0.5) };
  }

  function render() {
    const { width, height } = picture.getBoundingClientRect();
    const [dx, dy] = [width / 2 - camera.x * camera.scale, height / 2 - camera.y * camera.scale];
    byId("land").setAttribute("transform", `translate(${dx} ${dy}) scale(${camera.scale})`);
    const clusters = [];
    for (const spot of spots) {
      const [x, y] = [spot.x * camera.scale + dx, spot.y * camera.scale + dy];
      if (x < 0 || x > width || y < 0 || y > height) continue;
      const near = clusters.find((each) => Math.hypot(each.x - x, each.y - y) < APART + Math.log2(each.spots[0].events.length * spots.length));
      if (near) near.spots.push(spot);
      else clusters.push({ x, y, spots: [spot] });
    }
    const radius = (count) => (count > 1 ? Math.min(14, 7.5 + 1.1 * Math.log2(count)) : 5.5);
    const [names, taken] = [[], clusters.map(({ x, y }) => ({ left: x - 14, right: x + 14, y }))];
    const dots = clusters.map(({ x, y, spots: own }) => {
      const some = own.flatMap((spot) => spot.events);
      const name = areaName(some);
      const box = { left: x - name.length * 3.4, right: x + name.length * 3.4, y: y + radius(some.length) + 13 };
      if (clusters.length < 25 && !taken.some((each) => each.y !== y && Math.abs(each.y - box.y) < 17 && each.left < box.right && box.left < each.right)) {
        taken.push(box);
        names.push(svg("text", { class: "name", x, y: box.y, "aria-hidden": "true" }, name));
      }
      const key = own.map((spot) => spot.key).join(" ");
      const onclick = () => (some.length > 1 && some.length < shown.length ? change({ spots: key }) : own.length > 1 ? zoom(3, own[0]) : step(some));
      return dot(some, x, y, radius(some.length), `${name}. ${some.length > 1 ? counted(some.length, "event") : headline(some[0])}`, onclick);
    });
    redrawDots(byId("pins"), names, dots);
  }

  function zoom(factor, { x, y } = camera) {
    camera = { x, y, scale: Math.min(MOST_SCALE, Math.max(0.5, camera.scale * factor)) };
    render();
  }

  function draw(some, refit) {
    const located = some.filter((event) => event.spot);
    const countries = grouped(some, (event) => event.country);
    const none = outlines
      ? some.length ? "None of these events has a place." : "No event matches these filters."
      : "No places were found for these events.";
    const missing = countries.size && some.length - located.length;
    byId("map-note").textContent = missing ? `${numbers.format(missing)} with no exact place` : "";
    if (explain(section, !countries.size && none)) return;
    if (!shapes.size) drawLand();
    for (const [code, shape] of shapes) shape.classList.toggle("reported", countries.has(code));
    spots = largestFirst(grouped(located, (event) => event.spot)).map(([key, own]) => ({
      key, events: own, x: east(own[0].longitude), y: south(own[0].latitude),
    }));
    if (refit || !camera) fit();
    render();
  }

  picture.addEventListener("pointerdown", (down) => {
    const from = camera;
    if (down.button) return;
    drag(down, (now) => {
      const [x, y] = [from.x - (now.clientX - down.clientX) / from.scale, from.y - (now.clientY - down.clientY) / from.scale];
      zoom(1, { x: Math.min(190, Math.max(-170, x)), y: Math.min(70, Math.max(-110, y)) });
    });
  });
  // Where the page itself scrolls, the wheel is left to it. A pinch on a touchpad comes with Ctrl.
  picture.addEventListener("wheel", (wheel) => {
    if (!wheel.ctrlKey && document.documentElement.scrollHeight > innerHeight) return;
    wheel.preventDefault();
    const { left, top, width, height } = picture.getBoundingClientRect();
    const factor = Math.min(MOST_SCALE / camera.scale, Math.max(0.5 / camera.scale, 2 ** (-wheel.deltaY / 300)));
    const pull = (1 - 1 / factor) / camera.scale;
    zoom(factor, { x: camera.x + (wheel.clientX - left - width / 2) * pull, y: camera.y + (wheel.clientY - top - height / 2) * pull });
  }, { passive: false });
  byId("zoom-in").addEventListener("click", () => zoom(2));
  byId("zoom-out").addEventListener("click", () => zoom(0.5));
  byId("zoom-fit").addEventListener("click", () => (fit(), render()));
  rove(byId("pins"), ".dot");
  return { draw };
})();
