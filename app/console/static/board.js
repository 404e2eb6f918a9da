// The live map. It shows each reply's map, and turns the pointer and the keyboard into clicks on it.

const REACH = { touch: 14, mouse: 5 }; // How many pixels from a unit a click may be.
const DRAG = { map: 6, unit: 18 }; // How far the pointer goes before a press is a drag.

class Board {
  #pieces = new Pieces();
  #press = null;
  #key = ""; // Says which picture of the board is on show.

  constructor(host, { clicked, hovered, redraw }) {
    Object.assign(this, { element: host.element, clicked, hovered, redraw });
    this.view = new Viewport(host, this.#pieces.element, redraw);
    const keepFromLeaflet = (event) => this.#press?.course && event.stopPropagation();
    const handlers = {
      pointerdown: (event) => this.#down(event),
      pointermove: (event) => this.#move(event),
      pointerup: (event) => this.#up(event),
      pointercancel: () => this.#release(),
      pointerleave: (event) => event.target === this.element && hovered(""),
      mousedown: keepFromLeaflet,
      touchstart: keepFromLeaflet,
      wheel: () => (this.view.isMoved = true),
      keydown: (event) => this.#keyed(event),
      keyup: ({ key }) => /^(Tab|Arrow)/.test(key) && this.element.classList.add("by-keyboard"),
    };
    for (const [type, handler] of Object.entries(handlers))
      this.element.addEventListener(type, handler, { capture: true });
  }

  get map() {
    return this.view.map;
  }

  get onShow() {
    const { width = 0, height = 0 } = this.map ?? {};
    return { width, height, pixels: this.view.pixels, board: this.#key };
  }

  show(map) {
    const before = this.map;
    this.view.map = map;
    if (before?.width !== map?.width || before?.height !== map?.height) {
      this.#key = "";
      this.#pieces.place([]);
      this.#pieces.ring("");
      this.hovered("");
      if (map) this.view.fit();
    }
    if (!map?.pixels) return map && this.redraw(); // Its size on the screen is now known.
    if (map.picture) this.view.showBoard(map.picture);
    this.#key = map.board;
    this.#pieces.element.setAttribute(
      "viewBox",
      `0 0 ${map.pixels} ${(map.pixels * map.height) / map.width}`,
    );
    this.#pieces.place(map.parts, before?.pixels === map.pixels);
    this.select(map.selected);

    // The map stays still while a player orders his units one by one, and then follows the action.
    const isNew = (area) => before?.pixels && String(map[area]) !== String(before[area]);
    if (map.selected && isNew("wanted")) this.view.reveal(map.wanted);
    else if (!map.selected && !before?.selected && isNew("action")) this.view.keepUp();
  }

  select(unit) {
    this.#pieces.ring(unit, this.map);
  }

  #unitAt(event) {
    return this.#pieces.unitAt(this.view.onLayer(event), REACH[event.pointerType] ?? REACH.mouse);
  }

  #isOnBoard(event) {
    return this.map?.pixels && this.view.image && !event.target.closest(".leaflet-control");
  }

  #down(event) {
    this.element.classList.remove("by-keyboard");
    this.#release();
    if (!event.isPrimary || event.button || !this.#isOnBoard(event))
      return (this.view.isMoved = true);
    const unit = this.#unitAt(event);
    this.#press = { x: event.clientX, y: event.clientY, unit };
    if (!this.map.ready.includes(unit?.name)) return;
    this.#press.course = shape("line", { class: "course", x1: unit.x, y1: unit.y });
    event.stopPropagation(); // Dragging a unit must not drag the map.
  }

  #move(event) {
    const press = this.#press;
    if (!press) {
      const unit = this.#isOnBoard(event) && !event.buttons && this.#unitAt(event);
      this.element.classList.toggle("over-unit", Boolean(unit));
      return this.hovered(unit ? unit.name : "", event);
    }
    const far = Math.hypot(event.clientX - press.x, event.clientY - press.y);
    press.isDrag ||= far > (press.course ? DRAG.unit : DRAG.map);
    if (!press.isDrag) return;
    this.hovered("");
    if (!press.course) return (this.view.isMoved = true);
    const [x, y] = this.view.onLayer(event);
    press.course.setAttribute("x2", x);
    press.course.setAttribute("y2", y);
    this.#pieces.effects.append(press.course);
  }

  #up(event) {
    const press = this.#release();
    if (press && !press.isDrag) this.#click(event);
    else if (press?.course) this.#click(event, press.unit.name);
  }

  #release() {
    const press = this.#press;
    press?.course?.remove();
    this.#press = null;
    return press;
  }

  // The arrow keys move the map under a cross at its middle, and Enter clicks there.
  #keyed(event) {
    if (event.key.startsWith("Arrow")) this.view.isMoved = true;
    const hasCross = this.element.matches(".by-keyboard") && this.#isOnBoard(event);
    if (event.key !== "Enter" || event.repeat || !hasCross) return;
    const { left, top, width, height } = this.element.getBoundingClientRect();
    this.#click({ clientX: left + width / 2, clientY: top + height / 2 });
  }

  #click(event, dragged) {
    const place = this.view.onBoard(event.clientX, event.clientY);
    this.hovered("");
    this.clicked({ ...place, on: this.#unitAt(event)?.name ?? "", dragged }, event);
  }
}
