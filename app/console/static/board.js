// The live part of the map. The host's Leaflet map pans and zooms a picture of the board, and this
// lays the units over that picture, follows it, and takes the clicks.

const SVG = "http://www.w3.org/2000/svg";
const SPAN = 80; // Every board is scaled to so many of Leaflet's units, which it takes for degrees.
const SLOP = 6,
  MOUSE = 5,
  FINGER = 14,
  MARGIN = 36,
  SMALLEST_UNIT = 30; // These are in pixels.
const PIXELS = [200, 40_000]; // The narrowest and the widest that a board is drawn.
const GLIDE = { duration: 450, easing: "ease-in-out" };
const WORSE = ["sound", "hidden", "damaged", "burning", "lost"];

function shape(tag, attributes = {}) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

class Board {
  #layer = shape("svg", { class: "live leaflet-zoom-animated", "aria-hidden": true });
  #rings = shape("g");
  #pieces = shape("g");
  #effects = shape("g");
  #drawn = new Map(); // Each piece's element, by its SVG.
  #units = new Map();
  #image = null;
  #press = null;
  #isMoved = false; // Once the player has moved the map, it no longer follows the action.
  #pixels = 0;
  #key = "";
  #resizing;
  map = null;

  // `host` has the map's `element`, and can `showBoard` and `setView`.
  constructor(host, { clicked, hovered, redraw }) {
    Object.assign(this, { host, clicked, hovered, redraw });
    this.#layer.append(this.#pieces, this.#effects);
    const on = (type, handler) =>
      host.element.addEventListener(type, handler.bind(this), { capture: true });
    on("pointerdown", this.#down);
    on("pointermove", this.#move);
    on("pointerup", this.#up);
    on("pointercancel", this.#release);
    on("pointerleave", (event) => event.target === host.element && hovered(""));
    on("keydown", this.#keyed);
    on(
      "keyup",
      (event) => /^(Tab|Arrow)/.test(event.key) && host.element.classList.add("by-keyboard"),
    );
    on("wheel", () => (this.#isMoved = true));
    for (const type of ["mousedown", "touchstart"])
      on(type, (event) => this.#press?.course && event.stopPropagation());
    const moved = (changes) =>
      changes.some((change) => !this.#layer.contains(change.target)) && this.#follow();
    new MutationObserver(moved).observe(host.element, {
      subtree: true,
      childList: true,
      attributeFilter: ["style"],
    });
    new ResizeObserver(() => this.#resized()).observe(host.element);
  }

  get onShow() {
    const { width = 0, height = 0 } = this.map ?? {};
    return { width, height, pixels: this.#pixels, board: this.#key };
  }

  show(map) {
    const before = this.map;
    this.map = map;
    if (!map) return this.#clear();
    if (before?.width !== map.width || before?.height !== map.height) {
      this.#clear();
      this.fit();
      if (!map.pixels) return this.redraw();
    }
    if (!map.pixels) return;
    if (map.picture)
      this.host.showBoard(
        map.picture,
        [map.height, map.width].map((side) => side * this.#degrees),
      );
    this.#key = map.board;
    this.#layer.setAttribute(
      "viewBox",
      `0 0 ${map.pixels} ${(map.pixels * map.height) / map.width}`,
    );
    this.#place(map.parts, before?.pixels === map.pixels);
    this.select(map.selected);
    const isNew = (area) => String(map[area]) !== String(before?.[area]);
    if (map.selected) return isNew("wanted") && before?.pixels && this.#reveal(map.wanted);
    // The map stays still while a player orders his units one by one, and then follows the action.
    const follows = isNew("action") && before?.pixels && !before.selected && !this.#isMoved;
    if (follows && (!this.#sees(map.action) || this.#isFarOff)) this.fit();
  }

  // Whether the action has drawn together, so that it would bear a much closer look.
  get #isFarOff() {
    return this.#best.scale > (2 * this.#pixels) / this.map.width;
  }

  #clear() {
    this.#key = "";
    this.#place([], false);
    this.#rings.replaceChildren();
    this.hovered("");
  }

  // Draws the rings: round the unit that is selected, its targets, and whatever awaits an order.
  select(selected) {
    const { ready, targets } = this.map,
      rings = [];
    const ring = (kind) => (name) => {
      const unit = this.#units.get(name);
      if (!unit) return;
      const [width, height] = [unit.across, unit.down].map((half) => Math.max(half + 3, 11));
      const box = { x: unit.x - width, y: unit.y - height, width: 2 * width, height: 2 * height };
      rings.push(shape("rect", { class: kind, rx: Math.min(width, height), ...box }));
    };
    if (targets.length) targets.forEach(ring("target"));
    else if (!selected) ready.forEach(ring("ready"));
    ring("selected")(selected);
    const old = [...this.#rings.children];
    if (old.length !== rings.length || rings.some((each, i) => !each.isEqualNode(old[i]))) {
      const known = new Map(old.map((each) => [each.outerHTML, each]));
      arrange(
        this.#rings,
        rings.map((each) => known.get(each.outerHTML) ?? each),
      );
    }
  }

  #place(parts, isAnimated) {
    const drawn = new Map(),
      units = new Map(),
      maker = shape("g");
    const fresh = [...new Set(parts)].filter((part) => !this.#drawn.has(part));
    maker.innerHTML = fresh.join("");
    for (const title of maker.querySelectorAll("[data-unit] title")) title.remove(); // The card says more.
    [...maker.children].forEach((element, i) => this.#drawn.set(fresh[i], element));
    const isStill = !isAnimated || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const added = new Set(isStill ? [] : fresh);
    for (const part of parts) {
      const element = this.#drawn.get(part),
        { unit: name, at, state, shot } = element.dataset;
      drawn.set(part, element);
      if (shot !== undefined && added.has(part)) this.#fly(element);
      if (name === undefined) continue;
      const [x, y, across, down] = at.split(" ").map(Number),
        [condition, health] = state.split(" ");
      const unit = { name, x, y, across, down, condition, health: Number(health || 100) };
      units.set(name, unit);
      if (added.has(part) && this.#units.has(name))
        this.#animate(element, this.#units.get(name), unit);
    }
    [this.#drawn, this.#units] = [drawn, units];
    const elements = [...drawn.values()],
      firstUnit = elements.findIndex((each) => "unit" in each.dataset);
    arrange(this.#pieces, elements.toSpliced(Math.max(firstUnit, 0), 0, this.#rings));
  }

  #animate(element, was, now) {
    const from = `${was.x - now.x}px ${was.y - now.y}px`;
    if (was.x !== now.x || was.y !== now.y) element.animate({ translate: [from, "0 0"] }, GLIDE);
    const isHurt = WORSE.indexOf(now.condition) > Math.max(WORSE.indexOf(was.condition), 1);
    if (!isHurt && now.health >= was.health) return;
    const r = Math.max(now.across, 14) * (now.condition === "lost" ? 2.4 : 1.4);
    this.#effect(
      shape("circle", {
        class: now.condition === "lost" ? "sinking" : "hit",
        cx: now.x,
        cy: now.y,
        r,
      }),
    );
  }

  #fly(element) {
    const points = element.querySelector("polyline")?.getAttribute("points");
    if (points) this.#effect(shape("polyline", { class: "shell", points, pathLength: 100 }));
  }

  #effect(element) {
    element.addEventListener("animationend", () => element.remove());
    this.#effects.append(element);
  }

  // Where the map is looking

  get #degrees() {
    return SPAN / Math.max(this.map.width, this.map.height);
  }

  // The middle and the scale of the frame. Where its units would be too small, it is the action's.
  get #best() {
    const { clientWidth, clientHeight } = this.host.element,
      { frame, action, unit_length: length } = this.map;
    const fitting = ([west, south, east, north], margin) => {
      const scale = Math.min(
        (clientWidth - margin) / (east - west),
        (clientHeight - margin) / (north - south),
      );
      return { x: (west + east) / 2, y: (south + north) / 2, scale };
    };
    const whole = fitting(frame, 0),
      close = length && action.length ? fitting(action, 2 * MARGIN) : whole;
    const scale = Math.min(close.scale, SMALLEST_UNIT / length);
    return scale > whole.scale ? { ...close, scale } : whole;
  }

  fit() {
    const { clientWidth, clientHeight } = this.host.element,
      { x, y, scale } = this.#best;
    this.#isMoved = false;
    if (!clientWidth || !clientHeight) return;
    // As little as can be is shown of what lies off the board.
    const within = (middle, room, side) =>
      room >= side ? side / 2 : clamp(middle, room / 2, side - room / 2);
    this.#look(
      within(x, clientWidth / scale, this.map.width),
      within(y, clientHeight / scale, this.map.height),
      scale,
    );
  }

  // Moves the map no further than it must, and draws back only if the area would not else fit.
  #reveal(area) {
    if (!this.#image || this.#sees(area)) return;
    const [west, south, east, north] = area,
      { left, top, width, height } = this.host.element.getBoundingClientRect();
    const [across, up] = [width, height].map((side) => Math.max(side - 2 * MARGIN, MARGIN));
    const scale = Math.min(
      this.#image.offsetWidth / this.map.width,
      across / (east - west),
      up / (north - south),
    );
    const { x, y } = this.#onBoard(left + width / 2, top + height / 2),
      [dx, dy] = [across / scale / 2, up / scale / 2];
    this.#look(clamp(x, east - dx, west + dx), clamp(y, north - dy, south + dy), scale);
  }

  #look(x, y, scale) {
    const degrees = this.#degrees;
    this.#pixels = Math.round(this.map.width * scale);
    this.host.setView([y * degrees, x * degrees], Math.log2(scale / degrees));
  }

  #sees([west, south, east, north]) {
    if (west === undefined || !this.#image) return true;
    const { left, top, right, bottom } = this.host.element.getBoundingClientRect();
    const [low, high] = [this.#onBoard(left, bottom), this.#onBoard(right, top)];
    return low.x <= west && low.y <= south && east <= high.x && north <= high.y;
  }

  #resized() {
    if (!this.host.element.clientWidth) return;
    dispatchEvent(new Event("resize")); // This is how Leaflet learns of its new size.
    const size = this.host.element.clientWidth,
      isWider = size !== this.width;
    this.width = size;
    if (this.map && isWider && !this.#isMoved) requestAnimationFrame(() => this.map && this.fit());
    else if (this.map?.selected)
      requestAnimationFrame(() => this.map && this.#reveal(this.map.wanted));
  }

  // Keeps the layer over the board's picture. After a zoom, it has both drawn for their new size.
  #follow() {
    const image = (this.#image = this.host.element.querySelector("img.leaflet-image-layer"));
    if (!image) return;
    if (this.#layer.previousSibling !== image) image.after(this.#layer);
    const { transform, width, height } = image.style;
    Object.assign(this.#layer.style, { transform, width, height });
    image.alt = "";
    clearTimeout(this.#resizing);
    this.#resizing = setTimeout(() => {
      if (
        !this.map?.pixels ||
        !image.offsetWidth ||
        Math.abs(image.offsetWidth / this.map.pixels - 1) < 0.04
      )
        return;
      this.#pixels = image.offsetWidth;
      if (clamp(this.#pixels, ...PIXELS) !== this.map.pixels) this.redraw();
    }, 150);
  }

  #onBoard(clientX, clientY) {
    const { left, top, width, height } = this.#layer.getBoundingClientRect();
    const x = (clientX - left) / width,
      y = (clientY - top) / height;
    return { x: Math.round(x * this.map.width), y: Math.round((1 - y) * this.map.height) };
  }

  #onLayer(clientX, clientY) {
    const { left, top, width } = this.#layer.getBoundingClientRect(),
      scale = this.map.pixels / width;
    return [(clientX - left) * scale, (clientY - top) * scale];
  }

  // The nearest unit under the pointer. A wreck is under anything afloat.
  #unitAt({ clientX, clientY, pointerType }) {
    const [x, y] = this.#onLayer(clientX, clientY),
      reach = pointerType === "touch" ? FINGER : MOUSE;
    const far = (unit) =>
      Math.hypot(unit.x - x, unit.y - y) + (unit.condition === "lost" ? 1e6 : 0);
    const isUnder = (unit) =>
      Math.abs(unit.x - x) <= unit.across + reach && Math.abs(unit.y - y) <= unit.down + reach;
    return [...this.#units.values()].filter(isUnder).sort((one, other) => far(one) - far(other))[0];
  }

  // The pointer and the keyboard

  #isOnBoard(event) {
    return this.map?.pixels && this.#image && !event.target.closest(".leaflet-control");
  }

  #down(event) {
    const isSecondFinger = !event.isPrimary;
    this.host.element.classList.remove("by-keyboard");
    this.#release();
    if (isSecondFinger || event.button || !this.#isOnBoard(event)) return (this.#isMoved = true);
    const unit = this.#unitAt(event);
    this.#press = { x: event.clientX, y: event.clientY, unit };
    if (unit && this.map.ready.includes(unit.name)) {
      this.#press.course = shape("line", {
        class: "course",
        x1: unit.x,
        y1: unit.y,
        x2: unit.x,
        y2: unit.y,
      });
      event.stopPropagation(); // Dragging a unit must not drag the map.
    }
  }

  #move(event) {
    const press = this.#press;
    if (!press) {
      const unit = this.#isOnBoard(event) && !event.buttons && this.#unitAt(event);
      this.host.element.classList.toggle("over-unit", Boolean(unit));
      return this.hovered(unit ? unit.name : "", event);
    }
    press.isDrag ||=
      Math.hypot(event.clientX - press.x, event.clientY - press.y) > (press.course ? 3 : 1) * SLOP;
    if (!press.isDrag) return;
    this.hovered("");
    if (!press.course) return (this.#isMoved = true);
    const [x, y] = this.#onLayer(event.clientX, event.clientY);
    press.course.setAttribute("x2", x);
    press.course.setAttribute("y2", y);
    this.#effects.append(press.course);
  }

  #up(event) {
    const press = this.#release();
    if (!press || (press.isDrag && !press.course)) return;
    this.#click(event, press.isDrag ? press.unit.name : undefined);
  }

  #release() {
    const press = this.#press;
    press?.course?.remove();
    this.#press = null;
    return press;
  }

  // The arrow keys move the map under a cross at its middle, and Enter clicks there.
  #keyed(event) {
    if (event.key.startsWith("Arrow")) this.#isMoved = true;
    if (
      event.key !== "Enter" ||
      event.repeat ||
      !this.host.element.matches(".by-keyboard") ||
      !this.#isOnBoard(event)
    )
      return;
    const { left, top, width, height } = this.host.element.getBoundingClientRect();
    this.#click({ clientX: left + width / 2, clientY: top + height / 2 });
  }

  #click(event, dragged) {
    const place = this.#onBoard(event.clientX, event.clientY);
    this.hovered("");
    this.clicked({ ...place, on: this.#unitAt(event)?.name ?? "", dragged }, event);
  }
}
