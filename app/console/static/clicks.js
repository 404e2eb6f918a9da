// Tells a double click or tap from two that were meant. Its second half must not answer whatever
// the first has brought up.

const DOUBLE_CLICK = { milliseconds: 450, pixels: 20 };

class Clicks {
  #last = { x: 0, y: 0, time: -Infinity };
  isByKeyboard = false;

  // Notes a click, and says whether it repeats the last one.
  isDouble(
    { clientX: x, clientY: y },
    isNear = Math.hypot(x - this.#last.x, y - this.#last.y) < DOUBLE_CLICK.pixels,
  ) {
    if (this.isByKeyboard) return false;
    const time = performance.now();
    if (isNear && time - this.#last.time < DOUBLE_CLICK.milliseconds) return true;
    this.#last = { x, y, time };
    return false;
  }

  // Whether a tap on a die's face leaves none still to choose. The keyboard sends a throw by Enter.
  completesThrow(event) {
    const { left, top, right, bottom } = event.target.labels[0].getBoundingClientRect(),
      { x, y } = this.#last;
    const middle = { clientX: (left + right) / 2, clientY: (top + bottom) / 2 };
    if (this.isDouble(middle, left <= x && x <= right && top <= y && y <= bottom))
      event.preventDefault();
    return !event.defaultPrevented && !this.isByKeyboard && event.target.form.checkValidity();
  }
}
