// Where the map is looking. The host's Leaflet map pans and zooms a picture of the board, and this
// keeps the live layer over that picture. An area is its west, south, east and north.

const SPAN = 80; // Every board is scaled to so many of Leaflet's units, which it takes for degrees.
const PIXELS = [200, 40_000]; // The narrowest and the widest that a board is drawn.
const MARGIN = 26;
const SMALLEST_UNIT = 30;
const PHONE = { width: 520, tools: 54, unit: 44 }; // On one, the map's buttons take up its foot.

function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

class Viewport {
  map = null;
  image = null;
  pixels = 0; // The board's width on the screen.
  isMoved = false; // Once the player has moved the map, it no longer follows the action.
  #width = 0;
  #zooming;

  // `host` has the map's `element`, and can `showBoard` and `setView`.
  constructor(host, layer, redraw) {
    Object.assign(this, { host, layer, redraw });
    const isLeaflets = (change) => !layer.contains(change.target);
    const watched = { subtree: true, childList: true, attributeFilter: ["style"] };
    new MutationObserver((changes) => changes.some(isLeaflets) && this.#follow()).observe(
      host.element,
      watched,
    );
    new ResizeObserver(() => this.#resized()).observe(host.element);
  }

  showBoard(picture) {
    this.host.showBoard(picture, [this.map.height * this.#degrees, this.map.width * this.#degrees]);
  }

  fit() {
    const { x, y, scale } = this.#best;
    const { width, height } = this.#clear;
    this.isMoved = false;
    if (!(width > 0 && height > 0)) return;
    // As little as can be is shown of what lies off the board.
    const within = (middle, room, side) =>
      room >= side ? side / 2 : clamp(middle, room / 2, side - room / 2);
    this.#look(
      within(x, width / scale, this.map.width),
      within(y, height / scale, this.map.height),
      scale,
    );
  }

  // Goes after the action if it has left the view, or has drawn together and would bear a closer look.
  keepUp() {
    const isFarOff = this.#best.scale > 2 * this.#scale;
    if (!this.isMoved && (isFarOff || !this.#sees(this.map.action))) this.fit();
  }

  // Moves no further than it must to show an area. On a phone it closes in, to suit a finger.
  reveal(area) {
    if (!this.image || !area.length) return;
    const [west, south, east, north] = area;
    const { left, top, width, height } = this.#clear;
    const isSmall = width < PHONE.width && this.map.unit_length && !this.isMoved;
    const wanted = Math.max(this.#scale, isSmall ? PHONE.unit / this.map.unit_length : 0);
    const scale = Math.min(wanted, this.#fitting(area, MARGIN).scale);
    if (scale < 1.2 * this.#scale && this.#sees(area)) return;
    const { x, y } = this.onBoard(left + width / 2, top + height / 2);
    const [across, up] = [width, height].map((side) => (side / 2 - MARGIN) / scale);
    this.#look(clamp(x, east - across, west + across), clamp(y, north - up, south + up), scale);
  }

  // A place in the window, in the board's own units.
  onBoard(clientX, clientY) {
    const { left, bottom, width } = this.layer.getBoundingClientRect();
    const scale = this.map.width / width;
    return { x: Math.round((clientX - left) * scale), y: Math.round((bottom - clientY) * scale) };
  }

  // A place in the window, in the layer's pixels.
  onLayer({ clientX, clientY }) {
    const { left, top, width } = this.layer.getBoundingClientRect();
    return [clientX - left, clientY - top].map((far) => (far * this.map.pixels) / width);
  }

  get #degrees() {
    return SPAN / Math.max(this.map.width, this.map.height);
  }

  get #scale() {
    return this.pixels / this.map.width;
  }

  // The part of the map that nothing covers.
  get #clear() {
    const { left, top, width, height } = this.host.element.getBoundingClientRect();
    const covered = width < PHONE.width ? PHONE.tools : 0;
    return { left, top, width, height: height - covered, covered };
  }

  // The middle and the scale of the frame. Where its units would be too small, it is the action's.
  get #best() {
    const { frame, action, own, unit_length: length } = this.map;
    const whole = this.#fitting(frame, 0);
    const close = length && action.length ? this.#fitting(action, MARGIN) : whole;
    const scale = Math.min(close.scale, SMALLEST_UNIT / length);
    const best = scale > whole.scale ? { ...close, scale } : whole;
    // On a phone, a board that would leave half of the screen empty opens on the player's own units.
    const { width, height } = this.#clear;
    if (width >= PHONE.width || !own.length) return best;
    const ours = this.#fitting(own, 2 * MARGIN);
    const filling = Math.min(
      ours.scale,
      Math.max(width / this.map.width, height / this.map.height),
    );
    return filling > 1.2 * best.scale ? { ...ours, scale: filling } : best;
  }

  #fitting([west, south, east, north], margin) {
    const [across, up] = [this.#clear.width, this.#clear.height].map((side) =>
      Math.max(side - 2 * margin, 1),
    );
    const scale = Math.min(across / (east - west), up / (north - south));
    return { x: (west + east) / 2, y: (south + north) / 2, scale };
  }

  #sees([west, south, east, north]) {
    if (west === undefined || !this.image) return true;
    const { left, top, width, height } = this.#clear;
    const [low, high] = [this.onBoard(left, top + height), this.onBoard(left + width, top)];
    return low.x <= west && low.y <= south && east <= high.x && north <= high.y;
  }

  // Puts a point in the middle of the part that is clear.
  #look(x, y, scale) {
    const centre = [y - this.#clear.covered / 2 / scale, x].map((each) => each * this.#degrees);
    this.pixels = Math.round(this.map.width * scale);
    this.host.setView(centre, Math.log2(scale / this.#degrees));
  }

  #resized() {
    const width = this.host.element.clientWidth;
    if (!width) return;
    const isOtherWidth = width !== this.#width;
    this.#width = width;
    dispatchEvent(new Event("resize")); // This is how Leaflet learns of its new size.
    requestAnimationFrame(() => {
      if (!this.map) return;
      if (isOtherWidth && !this.isMoved) this.fit();
      if (this.map.selected) this.reveal(this.map.wanted);
      else if (width < PHONE.width && !this.isMoved) this.fit();
    });
  }

  // After a zoom, the board and the layer are both drawn again for their new size.
  #follow() {
    const image = (this.image = this.host.element.querySelector("img.leaflet-image-layer"));
    if (!image) return;
    if (this.layer.previousSibling !== image) image.after(this.layer);
    const { transform, width, height } = image.style;
    Object.assign(this.layer.style, { transform, width, height });
    image.alt = "";
    clearTimeout(this.#zooming);
    this.#zooming = setTimeout(() => {
      if (!this.map?.pixels || !image.offsetWidth) return;
      this.pixels = image.offsetWidth;
      if (Math.abs(clamp(this.pixels, ...PIXELS) / this.map.pixels - 1) > 0.04) this.redraw();
    }, 150);
  }
}
