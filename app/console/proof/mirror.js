// Follows a served log, only by entries that extend its chain, and keeps the newest receipt. So a
// server that has rolled back or rewritten its log is found out at the next look.

class Distrusted extends Error {}

// The events that say what became of a request to the witnesses.
const WATCHED = [
  "keeper.joined",
  "keeper.left",
  "order.resumed",
  "chance.requested",
  "dice.rolled",
  "card.drawn",
  "campaign.rewound",
];
const ENDS_A_WAIT = [...WATCHED, "answer.given", "order.abandoned", "order.withdrawn"];

class Mirror {
  mark = null; // The `n` and `link` of the last entry seen, and the newest `receipt`.
  #server;
  #key;

  constructor(server, key) {
    [this.#server, this.#key] = [server, key];
    this.#forget();
  }

  // Only a witness needs these, and has the `whole` log read for them.
  #forget() {
    this.started = null;
    this.entries = [];
    this.joins = [];
    this.keys = new Map(); // The present keepers' keys.
    this.waiting = null; // The `request` that is open, or was cancelled and waits for some `afresh`.
  }

  async refresh({ whole }) {
    this.mark = await storage.get(["mark", this.#key]);
    try {
      if (!whole || !this.started) await this.#read(this.mark ?? (await this.#nearEnd()), false);
      if (whole) await this.#read(this.entries.at(-1) ?? { n: 0, link: FIRST_LINK }, true);
    } catch (fault) {
      if (!(fault instanceof Unreachable)) this.#forget();
      throw fault;
    }
  }

  // Goes on from the server's log as it now is. The receipt that it broke is put by.
  async startAfresh() {
    const { receipt } = (await storage.get(["mark", this.#key])) ?? {};
    if (receipt) await storage.put(["broken", this.#key, receipt], receipt);
    await storage.remove(["mark", this.#key]);
  }

  brokenReceipts() {
    return storage.under(["broken", this.#key]);
  }

  // A first receipt covers all that came before it, so that need not be read.
  async #nearEnd() {
    const n = (await this.#server.get()).head - 1;
    return { n, link: (await this.#server.get(`/entries?after=${n}&limit=1`)).link };
  }

  async #read(last, isKept) {
    let page;
    do {
      page = await this.#page(last);
      for (const entry of page.entries) {
        if (isKept) await this.#keep(entry);
        last = entry;
      }
      const { mark } = this;
      if (isKept && mark && last.n >= mark.n && this.entries[mark.n - 1].link !== mark.link)
        throw this.#lost(mark.n);
      if (last.n > (mark?.n ?? 0)) await this.#moveMark(last, page.receipt);
    } while (page.entries.length && last.n < page.head);
    if (last.n < this.mark?.n) throw this.#lost(this.mark.n);
  }

  async #page(last) {
    const page = await this.#server.get(`/entries?after=${last.n}`);
    if (page.link !== last.link) throw this.#lost(last.n);
    for (const entry of page.entries) {
      await checkFollows(entry, last).catch(() => {
        throw new Distrusted(
          `What the server sent as entry ${last.n + 1} does not follow from the last.`,
        );
      });
      last = entry;
    }
    return page;
  }

  #lost(n) {
    return new Distrusted(
      `The server no longer has entry ${n} as this browser saw it: its log has been rolled back ` +
        "or rewritten.",
    );
  }

  async #moveMark({ n, link }, receipt) {
    if (receipt) {
      const signed = await readReceipt(receipt).catch(() => null);
      if (signed?.n !== n || signed.link !== link)
        throw new Distrusted(`The server’s receipt for entry ${n} is false.`);
    }
    const mark = { n, link, receipt: receipt ?? this.mark?.receipt };
    await storage.put(["mark", this.#key], mark);
    this.mark = mark;
  }

  async #keep(entry) {
    const { n, event } = entry;
    if (event?.kind === "lanes.opened") await this.#open(event);
    this.started ??= event;
    this.entries.push(outline(entry));
    if (ENDS_A_WAIT.includes(event?.kind)) this.waiting = null;
    switch (event?.kind) {
      case "keeper.joined":
        this.joins.push(event);
        return this.keys.set(event.keeper, event.key);
      case "keeper.left":
        return this.keys.delete(event.keeper);
      case "chance.requested":
        return (this.waiting = { request: n, afresh: [] });
      case "order.paused": {
        const { wants, cancelled, afresh = [] } = event,
          request = afresh.length ? cancelled : n + 1;
        this.waiting = wants === "witness" ? { request, afresh } : null;
      }
    }
  }

  // Fetches the contents of entries that were sealed when they came.
  async #open({ lanes, through }) {
    const isDue = ({ n, lane, isSealed }) => isSealed && n <= through && lanes.includes(lane);
    let fetched = 0;
    for (const { n } of this.entries.filter(isDue)) {
      if (n <= fetched) continue;
      for (const entry of (await this.#page(this.entries[n - 2])).entries) {
        const was = this.entries[(fetched = entry.n) - 1];
        if (was && was.link !== entry.link)
          throw new Distrusted(`Entry ${entry.n}, now opened, is not what was sealed.`);
        if (was?.isSealed) this.entries[entry.n - 1] = outline(entry);
      }
    }
  }
}

// As much of an entry as a witness needs.
function outline({ n, lane, link, event }) {
  return { n, lane, link, isSealed: event == null, kind: event?.kind, shares: event?.shares };
}
