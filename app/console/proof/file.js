// Starts the saved file, which checks an export and witnesses a game from its invitation link.

const part = (id) => document.getElementById(id);
let chosen = null,
  checks = 0;

// A chat program may have broken a receipt across lines.
function receiptsIn(text) {
  return text
    .replace(/\s/g, "")
    .split(/(?=decklog:1:)/)
    .filter(Boolean);
}

async function check() {
  if (!chosen) return;
  const number = ++checks,
    show = (...parts) => number === checks && fill(part("verdict"), ...parts);
  show(paragraph("Checking…", "callout"));
  const found = await verify(chosen, receiptsIn(part("receipts").value), (n) =>
    show(paragraph(`Checking… ${counted(n, "entry", "entries")} so far.`, "callout")),
  );
  show(...verdictOn(chosen.name, found));
}

// Takes exports and saved receipts alike, and tells them apart by how they begin.
async function take(files) {
  for (const file of files) {
    const isReceipt = (await file.slice(0, 40).text()).trim().startsWith("decklog:");
    if (isReceipt)
      part("receipts").value = `${part("receipts").value}\n${await file.text()}`.trim();
    else chosen = file;
  }
  if (!chosen) return;
  const checking = check();
  part("verdict").focus({ preventScroll: true });
  part("verdict").scrollIntoView();
  await checking;
  if (document.activeElement === part("verdict")) part("verdict").scrollIntoView();
}

// An invitation is ADDRESS/join#TOKEN. The token is sent to that address alone.
function serverIn(link) {
  const [, address, token] = /^(https?:\/\/[^\s#?@]+)\/join#([\w-]+)/.exec(link) ?? [];
  if (!token)
    throw new Refused(
      "That is not an invitation link. One has /join# in it, and a long code after.",
    );
  return new Server(`${address}/v1`, { Authorization: `Bearer ${token}` });
}

const guards = new Map();

// Shows a game. Its link is remembered only while this browser is its witness.
function show(link, { key, name, player }) {
  const id = ["link", key, player],
    guard = new Guard(serverIn(link), { key, name, player }, "file"),
    [alarm, receipt, witness] = Array.from({ length: 3 }, () => element("div", {}));
  const forget = graveButton(
    "Forget this link",
    "Forget this link? If you are still a witness, the dice wait until you paste it again, or " +
      "until you are dismissed.",
    () => storage.remove(id).then(() => close(id)),
  );
  const card = element(
    "div",
    { className: "game" },
    element("h3", {}, `${name}, at ${new URL(link).host}`),
    alarm,
    element("div", { className: "tiles" }, witness, receipt),
    row(forget),
  );
  let wasWitness;
  guard.onchange = async () => {
    fill(alarm, alarmOf(guard));
    fill(receipt, ...receiptPanel(guard));
    fill(witness, ...witnessPanel(guard));
    document.title = `${document.querySelector(".alarm") ? "⚠ " : ""}Decklog checker`;
    if (!guard.hasLooked || wasWitness === guard.isWitness) return;
    wasWitness = guard.isWitness;
    await (wasWitness ? storage.put(id, { link, key, name, player }) : storage.remove(id));
  };
  close(id);
  guards.set(`${id}`, { guard, card });
  part("games").append(card);
  guard.onchange();
  guard.look();
}

function close(id) {
  guards.get(`${id}`)?.guard.close();
  guards.get(`${id}`)?.card.remove();
  guards.delete(`${id}`);
}

async function openLink(event) {
  event.preventDefault();
  const link = part("link").value.trim();
  fill(part("refusal"));
  try {
    for (const summary of await serverIn(link).get("/campaigns")) show(link, summary);
    part("link").value = "";
  } catch (fault) {
    fill(part("refusal"), paragraph(explained(fault), "callout bad"));
  }
}

async function start() {
  const lack = await lackOfCryptography();
  if (lack) return fill(part("work"), paragraph(lack, "callout bad"));
  for (const input of document.querySelectorAll("[type=file]"))
    input.onchange = () => (take([...input.files]), (input.value = ""));
  part("receipts").oninput = check;
  part("invitation").onsubmit = openLink;
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
  addEventListener("visibilitychange", () => guards.forEach(({ guard }) => guard.look()));
  document.body.ariaBusy = false;
  for (const kept of await storage.under(["link"]).catch(() => [])) show(kept.link, kept);
}

start();
