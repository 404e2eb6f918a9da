"use strict";

const FRAME_MILLISECONDS = 700;
const READING_MILLISECONDS = 25; // For each letter of a caption that tells of something new.

/** The numbers in a label such as "17–19, 23". */
function* entriesIn(label) {
  for (const run of label.split(",")) {
    const [first, last = first] = run.split("–").map(Number);
    for (let n = first; n <= last; n++) yield n;
  }
}

/** A sentence shows its entries at the foot of the screen, so that the reader keeps his place. */
function showEvidence(panel) {
  let sentence = null;

  function row(n) {
    const copy = document.getElementById(`e${n}`).cloneNode(true);
    const link = Object.assign(document.createElement("a"), { href: `#e${n}`, textContent: n });
    copy.removeAttribute("id");
    copy.querySelectorAll("a").forEach((arrow) => arrow.remove());
    copy.querySelector("b").replaceChildren(link);
    return copy;
  }

  function show(chosen) {
    sentence?.classList.remove("open");
    if (!chosen) sentence?.focus({ preventScroll: true });
    sentence = chosen;
    panel.hidden = !chosen;
    if (!chosen) return;
    chosen.classList.add("open");
    const rows = Array.from(entriesIn(chosen.dataset.entries), row);
    panel.querySelector(".entries").replaceChildren(...rows);
    panel.focus({ preventScroll: true });
    const covered = chosen.getBoundingClientRect().bottom - panel.getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, covered + 16);
  }

  document.addEventListener("click", (event) => {
    const chosen = event.target.closest(".cited");
    if (chosen) event.preventDefault();
    else if (panel.contains(event.target) && !event.target.closest("a, button")) return;
    show(chosen !== sentence && getSelection().isCollapsed ? chosen : null);
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && show(null));
}

/** On a narrow screen, a tap enlarges a map about the place that was touched. */
function enlargeOnTap(plate) {
  plate.addEventListener("click", (event) => {
    const box = plate.getBoundingClientRect();
    plate.classList.toggle("enlarged");
    plate.scrollLeft = ((event.clientX - box.left) / box.width) * plate.scrollWidth - box.width / 2;
  });
}

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

async function startReplay(section) {
  const { pieces, frames } = await unpacked(section.dataset.frames);
  const [stage, slider, heading, caption, play, back, forward] = [
    ".stage", "input", ".caption b", ".caption span", "[name=play]", "[name=back]", "[name=forward]",
  ].map((selector) => section.querySelector(selector));
  const last = frames.length - 1;
  let timer = null;

  function draw(place) {
    slider.value = place;
    const frame = frames[slider.valueAsNumber];
    stage.innerHTML = frame.pieces.map((number) => pieces[number]).join("");
    heading.textContent = [frame.title, `Entry ${frame.n}`].filter(Boolean).join(" · ");
    caption.textContent = frame.caption;
    slider.setAttribute("aria-valuetext", heading.textContent);
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    play.textContent = "Play";
  }

  function runFrom(place) {
    const before = caption.textContent;
    draw(place);
    if (place === last) return pause();
    const reading = caption.textContent === before ? 0 : caption.textContent.length;
    play.textContent = "Pause";
    timer = setTimeout(runFrom, Math.max(FRAME_MILLISECONDS, reading * READING_MILLISECONDS), place + 1);
  }

  function step(by) {
    pause();
    draw(slider.valueAsNumber + by);
  }

  const toggle = () => (timer ? pause() : runFrom(slider.valueAsNumber % last));
  const keys = { ArrowLeft: () => step(-1), ArrowRight: () => step(1), " ": toggle };

  slider.max = last;
  slider.addEventListener("input", () => step(0));
  back.addEventListener("click", keys.ArrowLeft);
  forward.addEventListener("click", keys.ArrowRight);
  play.addEventListener("click", toggle);
  section.addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target !== slider;
    if (pressesButton || event.altKey || !(event.key in keys)) return;
    event.preventDefault();
    keys[event.key]();
  });
  draw(0);
  document.querySelectorAll(".scripted").forEach((part) => (part.hidden = false));
}

document.querySelectorAll("#evidence").forEach(showEvidence);
document.querySelectorAll(":is(.map, .chart) .plate").forEach(enlargeOnTap);
document.querySelectorAll("#replay").forEach(startReplay);
