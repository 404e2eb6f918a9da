// Fetches the slow panels and the pictures of a screen, each when it comes into view. One that is
// hidden, such as the cards of the units, is fetched at once.

const AFTER_THE_MAP = 80; // So many milliseconds are left for the screen itself to be drawn.

class Later {
  #timer;

  // `source` can fetch a `panel` or a `picture`, and is told when a panel has `loaded`.
  constructor(screen, source) {
    Object.assign(this, { screen, source });
    const seen = (changes) =>
      changes.forEach((each) => each.isIntersecting && this.#load(each.target));
    this.inView = new IntersectionObserver(seen, { rootMargin: "200px" });
  }

  look() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.inView.disconnect();
      for (const element of this.screen.querySelectorAll("[data-later], [data-picture]")) {
        if (element.hidden) this.#load(element);
        else this.inView.observe(element);
      }
    }, AFTER_THE_MAP);
  }

  async #load(element) {
    const wanted = () => element.dataset.picture ?? element.dataset.version;
    const version = wanted(),
      { later, address, picture } = element.dataset;
    if (element.loaded === version) return;
    element.loaded = version;
    if (picture) return (element.src = await this.source.picture(picture));
    const html = await this.source.panel(later, address);
    if (html === undefined) element.loaded = null;
    if (html === undefined || wanted() !== version) return;
    morph(element, html);
    this.source.loaded();
    this.look();
  }
}

// Shows a unit's card beside the pointer. That needs no request, since the cards have been fetched.
function showCard(screen, unit, event) {
  const tip = screen.querySelector(".tip");
  if (!tip) return;
  const find = (kind) =>
    screen.querySelector(`[data-later] [data-${kind}="${CSS.escape(unit)}"]`)?.cloneNode(true);
  if (tip.unit !== unit)
    tip.replaceChildren(
      ...(unit ? [find("card") ?? make("h3", {}, unit), find("odds") ?? ""] : []),
    );
  tip.unit = unit;
  if (!unit) return;
  const area = tip.parentElement.getBoundingClientRect(),
    x = event.clientX - area.left,
    y = event.clientY - area.top;
  const left = x + 24 + tip.offsetWidth > area.width ? x - 24 - tip.offsetWidth : x + 24;
  tip.style.translate = `${Math.max(left, 0)}px ${clamp(y + 12, 0, area.height - tip.offsetHeight)}px`;
}
