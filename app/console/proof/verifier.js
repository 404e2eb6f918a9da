// Checks the chain and the dice of an export, and any receipts for it. It follows verifier.py step
// by step, and like that it knows no game.

const RANKS = "2 3 4 5 6 7 8 9 10 J Q K A".split(" "),
  PACK = [..."CDHS"].flatMap((suit) => RANKS.map((rank) => rank + suit));

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

class Verifier {
  links = [FIRST_LINK];
  first = null;
  count = { fair: 0, table: 0, sealed: 0, witnessed: 0 };
  doubts = new Set(); // Requests that were cancelled or lost.
  rewinds = [];
  witnesses = []; // Each joining of a witness, with how many throws it had a share in.
  waiting = 0; // The request that the witnesses have yet to answer, sealed or not.
  #keepers = new Map();
  #hostKeys = new Set();
  #seen = new Set();
  #sealed = new Map(); // The first sealed entry of each lane.
  #lanes = new Map(); // Each lane's pack, last answer and open request.

  get head() {
    return this.links.length - 1;
  }

  async add(entry) {
    await checkFollows(entry, { n: this.head, link: this.links.at(-1) });
    const { n, lane, event } = entry;
    this.links.push(entry.link);
    need((n === 1) === (event?.kind === "campaign.started"), "a log starts once");
    this.first ??= event;
    need([...this.first.lanes].includes(lane), "its lane is not one of the campaign's");
    if (event == null) {
      if (!this.#sealed.has(lane)) this.#sealed.set(lane, n);
      this.count.sealed++;
    } else {
      if (!this.#lanes.has(lane)) this.#lanes.set(lane, {});
      await this.#read(event, lane, this.#lanes.get(lane));
    }
  }

  async #read(event, lane, mine) {
    need(typeof event.kind === "string", "its event has no kind");
    this.#watch(event);
    switch (event.kind) {
      case "keeper.joined":
      case "keeper.left":
        need(lane === "open", "keepers change in the open lane");
        return this.#changeKeepers(event);
      case "lanes.opened":
        for (const [each, n] of this.#sealed)
          if (event.lanes.includes(each))
            need(n > event.through, "it opens an entry that is still sealed");
        return;
      case "campaign.rewound":
        need(![...this.#lanes.values()].some((each) => each.request), "a request is open");
        this.rewinds.push(this.head);
        return this.#lanes.clear();
      case "answer.given":
        need("value" in event, "it has no answer in it");
        mine.answer = event.value;
        return;
      case "chance.requested":
        need(!mine.request, "the last request has not been answered");
        mine.request = { event, link: this.links.at(-1) };
        return;
      case "dice.rolled":
      case "card.drawn":
        return this.#chance(event, lane, mine);
    }
  }

  #watch({ kind, wants, afresh, abandoned = [] }) {
    if (kind === "chance.requested") this.waiting = this.head;
    else if (kind === "order.paused" && wants === "witness" && !afresh?.length)
      this.waiting = this.head + 1;
    else if (kind === "keeper.joined" || kind === "keeper.left") {
      for (const n of [this.waiting, ...abandoned.map((each) => each.n)]) {
        need(Number.isInteger(n), "it reports a request that has no number");
        if (n) this.doubts.add(n);
      }
      this.waiting = 0;
    } else if (["order.resumed", "dice.rolled", "card.drawn"].includes(kind)) this.waiting = 0;
  }

  #changeKeepers({ kind, keeper: name, key, commitments, runs_in: runsIn }) {
    need(typeof name === "string", "its keeper has no name");
    for (const lane of this.#lanes.values()) lane.request = null;
    this.#keepers.delete(name);
    if (kind === "keeper.left") return;
    const promised = new Map(Object.entries(commitments)),
      lanes = [...new Set(this.first.lanes)];
    need(isSame([...promised.keys()].sort(), lanes.sort()), "its commitments miss a lane");
    need(key !== undefined, "its keeper has no key");
    this.#firstUse(promised.values());
    const keeper = { name, key, promised, spent: new Map(), runsIn, n: this.head, throws: 0 };
    this.#keepers.set(name, keeper);
    if (name === HOST) this.#hostKeys.add(key);
    else this.witnesses.push(keeper);
  }

  #firstUse(values) {
    for (const value of values) {
      need(unhex(value) && !this.#seen.has(value), "a share or commitment is used twice");
      this.#seen.add(value);
    }
  }

  async #chance(event, lane, mine) {
    const { answer, request } = mine,
      { faces, sides, source, shares } = event;
    mine.answer = mine.request = null;
    const left = "faces" in event ? null : this.#turn(event, lane, mine),
      shown = left ? [event.card] : faces;
    const isPossible = (each) =>
      left ? left.includes(each) : Number.isInteger(each) && each >= 1 && each <= sides;
    need((left || Number.isInteger(sides)) && shown.every(isPossible), "it shows what it cannot");
    need(source === "fair" || source === "table", "it is neither fair nor typed");
    this.count[source]++;
    if (source === "table") {
      need(!shares?.length && !request, "a typed throw has shares or a request");
      const typed = typeof answer === "object" ? null : (`${answer}`.match(/[^\s,]+/g) ?? []);
      return need(isSame(typed, shown.map(String)), "it is not as typed");
    }
    const names = shares.map((share) => share.keeper),
      present = [...this.#keepers.keys()].sort(byCodePoints);
    need(names.includes(HOST) && isSame(names, present), "a keeper's share is missing");
    if (request || names.length > 1) {
      const asked = { ...event, count: faces?.length },
        agrees = (key) => isSame(request.event[key] || 0, asked[key] || 0);
      const isAsked = request && ["rule", "purpose", "sides", "count", "shuffled"].every(agrees);
      need(isAsked, "it is not what the witnesses were asked for");
      if (names.length > 1) this.count.witnessed++;
    }
    for (const share of shares) await this.#spend(share, lane, request?.link);
    const seed = await sha256("decklog/seed", ...shares.map(({ share }) => unhex(share))),
      due = [];
    for (const k of shown.keys()) {
      const value = await hmac(seed, unhex(k.toString(16).padStart(16, "0"), 8)),
        place = Number(BigInt(`0x${value}`) % BigInt(left ? left.length : sides));
      due.push(left ? left[place] : place + 1);
    }
    const isPackUnknown = left && this.#sealed.has(lane) && !event.shuffled;
    need(
      isSame(due, shown) || isPackUnknown,
      `it shows ${shown.join(" ")}, but its shares give ${due.join(" ")}`,
    );
  }

  // Gives the cards that were left before this one.
  #turn({ shuffled, card }, lane, mine) {
    need(typeof shuffled === "boolean", "it does not say whether the pack was shuffled");
    need(shuffled || mine.pack || this.#sealed.has(lane), "the pack was not shuffled");
    const left = shuffled ? PACK : (mine.pack ?? PACK);
    mine.pack = left.filter((each) => each !== card);
    return left;
  }

  async #spend(given, lane, request) {
    const { share, next, signature } = given,
      keeper = this.#keepers.get(given.keeper),
      spent = (keeper.spent.get(lane) ?? 0) + 1;
    keeper.spent.set(lane, spent);
    keeper.throws++;
    this.#firstUse(next ? [share, next] : [share]);
    if (!this.#sealed.has(lane)) {
      const hashed = await sha256(unhex(share));
      need(hashed === keeper.promised.get(lane), "its share is not the one committed to");
      need(!!next === (spent % CHAIN_LENGTH === 0), "it renews the chain at the wrong share");
    }
    keeper.promised.set(lane, next || share);
    if (keeper.name === HOST) return;
    const message = witnessedMessage(request, given);
    need(await isSigned(keeper.key, signature, ...message), "a witness did not sign it");
  }

  // Gives the last entry that the receipt covers.
  async holdTo(receipt) {
    const { campaign, n, link, key } = await readReceipt(receipt);
    need(campaign === this.first.campaign && this.#hostKeys.has(key), "it is for another log");
    need(n <= this.head, `the log stops short of entry ${n}`);
    need(this.links[n] === link, `the log has been rewritten by entry ${n}`);
    return n;
  }
}

// Gives the `log` as far as it was read, and the entry that receipts have `covered`, or a `failure`.
async function verify(file, receipts, progress = () => {}) {
  const log = new Verifier();
  let where = "The file",
    covered = 0;
  try {
    for await (const line of linesOf(file)) {
      where = `Entry ${log.head + 1}`;
      await log.add(parseStrictly(line));
      where = "The file";
      if (log.head % 500 === 0) progress(log.head);
    }
    need(log.first, "it is empty");
    where = "A receipt";
    for (const receipt of receipts) covered = Math.max(covered, await log.holdTo(receipt));
    return { log, covered };
  } catch (fault) {
    // A file can be malformed in any way.
    const why = fault instanceof Fault ? fault.message : "it is not as Decklog writes it";
    return { log, failure: { where, why } };
  }
}

// The lines that are not blank. The file is never all in memory.
async function* linesOf(file) {
  const text = file.stream().pipeThrough(new TextDecoderStream("utf-8", { fatal: true })),
    reader = text.getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done;) {
    const lines = piece.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    yield* lines.filter((line) => line.trim());
  }
  if (rest.trim()) yield rest;
}
