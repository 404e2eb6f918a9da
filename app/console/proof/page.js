// Starts a guard for each seat that a served page shows. The server names the seat in `data-guard`,
// and leaves a `data-proof` place for each panel. A guard goes on until the page is shut.

const LONGEST_UNCHECKED = 3_000;

const guards = new Map(),
  alarms = element("div", { className: "alarms" }),
  lack = await lackOfCryptography();
let shown, lookedAt, timer;

function drawn() {
  const { guard: about, head } = document.querySelector("[data-guard]")?.dataset ?? {};
  if (about && !lack && !guards.has(about)) {
    const { seat, ...summary } = JSON.parse(about),
      guard = new Guard(new Server("v1", { "Decklog-Seat": seat }), summary, "page");
    guards.set(about, Object.assign(guard, { onchange: draw }));
  }
  shown = guards.get(about);
  draw();
  // A log may be rewritten and be no longer, so every drawing is followed by a look, if not at once.
  if (lookedAt !== about + head) shown?.look();
  else timer ??= setTimeout(() => ((timer = null), shown?.look()), LONGEST_UNCHECKED);
  lookedAt = about + head;
}

function draw() {
  // The page itself tells of a link that has been withdrawn. A changed log is still worth an alarm.
  const heeded = [...guards.values()].filter((guard) => guard.distrust || !guard.isShutOut);
  fill(alarms, ...heeded.map(alarmOf));
  for (const place of document.querySelectorAll("[data-proof]")) {
    const panel = { receipt: receiptPanel, witness: witnessPanel }[place.dataset.proof];
    if (place.guard !== shown) place.replaceChildren(); // Its buttons are another seat's.
    place.guard = shown;
    if (shown) fill(place, ...panel(shown));
    else if (lack && panel === witnessPanel)
      fill(place, element("h3", {}, "This browser can check nothing"), paragraph(lack, "callout"));
    place.hidden = !place.firstChild || Boolean(shown?.isShutOut);
  }
}

document.body.prepend(alarms);
document.addEventListener("decklog:drawn", drawn);
document.addEventListener("visibilitychange", () => document.hidden || shown?.look());
drawn();
