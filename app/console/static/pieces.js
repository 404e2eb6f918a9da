// The layer of SVG that lies over the board: its units and marks, their rings, and what is shown
// when one moves, fires or is hit. Its measures are the pixels that it was drawn for.

const GLIDE = { duration: 450, easing: "ease-in-out" };
const WORSE = ["sound", "hidden", "damaged", "burning", "lost"];

function shape(tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

class Pieces {
  element = shape("svg", { class: "live leaflet-zoom-animated", "aria-hidden": true });
  effects = shape("g");
  #rings = shape("g");
  #pieces = shape("g");
  #drawn = new Map(); // Each piece's element, by its SVG.
  #units = new Map();

  constructor() {
    this.element.append(this.#pieces, this.effects);
  }

  // Only the parts that are new are made. The rest stay as they are.
  place(parts, isAnimated) {
    const fresh = new Set(parts.filter((part) => !this.#drawn.has(part)));
    const maker = Object.assign(shape("g"), { innerHTML: [...fresh].join("") });
    maker.querySelectorAll("[data-unit] title").forEach((title) => title.remove());
    [...fresh].forEach((part, i) => this.#drawn.set(part, maker.children[i]));
    this.#drawn = new Map(parts.map((part) => [part, this.#drawn.get(part)]));

    const before = this.#units;
    const isStill = !isAnimated || matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#units = new Map();
    for (const [part, element] of this.#drawn) {
      const unit = unitOf(element);
      if (unit) this.#units.set(unit.name, unit);
      if (isStill || !fresh.has(part)) continue;
      if ("shot" in element.dataset) this.#fly(element);
      if (before.has(unit?.name)) this.#animate(element, before.get(unit.name), unit);
    }
    const elements = [...this.#drawn.values()];
    const firstUnit = elements.findIndex((each) => "unit" in each.dataset);
    arrange(this.#pieces, elements.toSpliced(Math.max(firstUnit, 0), 0, this.#rings));
  }

  // Rings the unit that is selected and its targets, or else whatever awaits an order.
  ring(selected, { ready = [], targets = [] } = {}) {
    const known = new Map([...this.#rings.children].map((each) => [each.outerHTML, each]));
    const ring = (kind, name) => {
      const { x, y, across, down } = this.#units.get(name);
      const [wide, high] = [across, down].map((half) => Math.max(half + 3, 11));
      const box = { x: x - wide, y: y - high, width: 2 * wide, height: 2 * high };
      const made = shape("rect", { class: kind, rx: Math.min(wide, high), ...box });
      return known.get(made.outerHTML) ?? made;
    };
    const wanted = { target: targets, ready: selected ? [] : ready, selected: [selected] };
    const rings = Object.entries(wanted).flatMap(([kind, names]) =>
      names.filter((name) => this.#units.has(name)).map((name) => ring(kind, name)),
    );
    arrange(this.#rings, rings);
  }

  // The nearest unit that is within reach of a point. A wreck is under anything afloat.
  unitAt([x, y], reach) {
    const far = (unit) =>
      Math.hypot(unit.x - x, unit.y - y) + (unit.condition === "lost" ? 1e6 : 0);
    const isUnder = (unit) =>
      Math.abs(unit.x - x) <= unit.across + reach && Math.abs(unit.y - y) <= unit.down + reach;
    return [...this.#units.values()].filter(isUnder).sort((one, other) => far(one) - far(other))[0];
  }

  #animate(element, was, now) {
    const from = `${was.x - now.x}px ${was.y - now.y}px`;
    if (was.x !== now.x || was.y !== now.y) element.animate({ translate: [from, "0 0"] }, GLIDE);
    const isWorse = WORSE.indexOf(now.condition) > Math.max(WORSE.indexOf(was.condition), 1);
    if (!isWorse && now.health >= was.health) return;
    const [kind, size] = now.condition === "lost" ? ["sinking", 2.4] : ["hit", 1.4];
    const r = size * Math.max(now.across, 14);
    this.#showOnce(shape("circle", { class: kind, cx: now.x, cy: now.y, r }));
  }

  #fly(element) {
    const points = element.querySelector("polyline")?.getAttribute("points");
    if (points) this.#showOnce(shape("polyline", { class: "shell", points, pathLength: 100 }));
  }

  #showOnce(element) {
    element.addEventListener("animationend", () => element.remove());
    this.effects.append(element);
  }
}

function unitOf({ dataset: { unit: name, at, state } }) {
  if (name === undefined) return undefined;
  const [x, y, across, down] = at.split(" ").map(Number);
  const [condition, health] = state.split(" ");
  return { name, x, y, across, down, condition, health: Number(health || 100) };
}
