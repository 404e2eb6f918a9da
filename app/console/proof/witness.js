// A witness, under the rules of app/api/witness.py, which it follows step by step. It records each
// request before it answers it, and stops if the log goes back on one.
//
// A record is a pledge: the `secret` of one joining, the shares `spent` in each lane, and the
// request's `n` and `link`, with the `share` for it. The pledge made on joining has no request.

const MOST_ABANDONED = 5_000,
  WHAT_HAPPENED = {
    cancelled: "and that request was then cancelled",
    lost: "and the log no longer has that request",
    unused: "and the log goes on without it",
  };

// The `remedy` is "go on", "join", or "" if there is none.
class Stopped extends Error {
  constructor(message, remedy) {
    super(message);
    this.remedy = remedy;
  }
}

class Witness {
  #log;
  #server;
  #keeper;

  // It says in the log that it `runsIn` a "page" or a "file".
  constructor(log, server, name, runsIn) {
    [this.#log, this.#server] = [log, server];
    Object.assign(this, { name, runsIn });
  }

  // Joins, or answers the open request, if either is due. It says whether it did.
  async step({ goOn = false, mayJoin = false } = {}) {
    await this.#log.refresh({ whole: true });
    const pledge = await this.#lastPledge(),
      { waiting } = this.#log,
      join = (wasted, may = mayJoin) => this.#join(pledge, wasted, goOn, may);
    if (!(await this.#isJoined(pledge))) return join(await this.#unreported());
    let fate = this.#fate(pledge, pledge.share);
    const isAsked = waiting && !waiting.afresh.length;
    if (fate === "open" && isAsked && waiting.request !== pledge.n) fate = "unused";
    if (fate in WHAT_HAPPENED) {
      const others = (await this.#unreported()).filter((each) => each.link !== pledge.link);
      return join([...others, { ...pledge, fate }]);
    }
    if (waiting?.afresh.includes(this.name)) return join(await this.#unreported(), true);
    if (!isAsked) return false;
    // Its joining may itself have cancelled a request, or been written without its report.
    const wasted = pledge.n ? [] : await this.#unreported();
    return wasted.length ? join(wasted) : this.#giveShare(pledge, waiting.request);
  }

  // Another witness that has taken its name is left alone.
  async leave() {
    await this.#log.refresh({ whole: true });
    if (await this.#isJoined(await this.#lastPledge()))
      await this.#server.submit({ type: "leave", keeper: this.name });
  }

  async #isJoined(pledge) {
    return pledge && this.#log.keys.get(this.name) === (await this.#keeperOf(pledge).publicKey());
  }

  async #giveShare(last, n) {
    const request = this.#log.entries[n - 1];
    if (!request) return false;
    let pledge = last;
    if (request.link !== last.link) {
      const { link, lane } = request,
        used = last.spent.get(lane) ?? 0,
        share = await this.#keeperOf(last).share(lane, used, link),
        spent = new Map(last.spent).set(lane, used + 1);
      pledge = await this.#record(last, { secret: last.secret, spent, n, link, share });
    }
    const command = { type: "share", request: pledge.link, share: pledge.share };
    try {
      const written = await this.#server.submit(command);
      return pledge !== last || written.last >= written.first;
    } catch (fault) {
      if (fault instanceof OutOfDate) return false;
      throw fault;
    }
  }

  async #join(last, wasted, goOn, mayJoin) {
    const { finished } = await this.#server.get();
    if (wasted.length && !goOn) throw this.#stopped(wasted, finished);
    if (finished) return false;
    if (!mayJoin)
      throw new Stopped(
        `${this.name} has been dismissed, or replaced by another witness of that name, or the ` +
          "server has no record of its joining.",
        "join",
      );
    const pledge = await this.#record(last, { secret: randomHex(32), spent: new Map(), n: 0 }),
      keeper = this.#keeperOf(pledge),
      requests = new Map(wasted.map(({ n, link }) => [link, { n, link }]));
    await this.#server.submit({
      type: "join",
      keeper: this.name,
      key: await keeper.publicKey(),
      commitments: await keeper.commitments(this.#log.started.lanes),
      abandoned: [...requests.values()].sort((a, b) => a.n - b.n).slice(0, MOST_ABANDONED),
      runs_in: this.runsIn,
    });
    return true;
  }

  #stopped(wasted, hasEnded) {
    const [{ n, name, fate }] = wasted,
      who = name === this.name ? "It" : `As ${name}, this browser`,
      more = new Set(wasted.map((each) => each.link)).size - 1,
      others = more ? ` So it was with ${counted(more, "other request")}.` : "";
    const remedy = hasEnded
      ? "The campaign has ended, so tell the other players yourself."
      : "Ask the host what happened. If you go on, every audit will tell of it.";
    return new Stopped(
      `${who} gave a share for the request at entry ${n}, ${WHAT_HAPPENED[fate]}.${others} ` +
        `Someone may have seen the throw, and gone back on it. ${remedy}`,
      hasEnded ? "" : "go on",
    );
  }

  // What this browser has signed

  // They are not kept by the campaign's first link: a host that rebuilt the log would start afresh.
  get #pledges() {
    return ["pledge", this.#log.started.campaign];
  }

  #lastPledge() {
    return storage.lastUnder([...this.#pledges, this.name]);
  }

  // Only one pledge can follow another, so two tabs cannot sign one share for two requests.
  async #record(last, parts) {
    const pledge = { ...parts, name: this.name, number: (last?.number ?? 0) + 1 };
    await storage.add([...this.#pledges, this.name, pledge.number], pledge);
    return pledge;
  }

  // The shares that were wasted, under any name, and that no joining in the log has told of.
  async #unreported() {
    const told = this.#log.joins.flatMap((join) => join.abandoned ?? []),
      reported = new Set(told.map(({ n, link }) => `${n}:${link}`));
    return (await storage.under(this.#pledges))
      .map((pledge) => ({ ...pledge, fate: this.#fate(pledge) }))
      .filter(({ n, link, fate }) => fate in WHAT_HAPPENED && !reported.has(`${n}:${link}`));
  }

  // What the log did with a request. Given the `share`, it looks for that very one.
  #fate(pledge, share) {
    const { entries } = this.#log;
    if (!pledge.n) return "kept";
    if (entries[pledge.n - 1]?.link !== pledge.link) return "lost";
    const isOwn = (each) =>
      each.keeper === pledge.name &&
      (!share || ["share", "next", "signature"].every((key) => each[key] === share[key]));
    for (let i = pledge.n; i < entries.length; i++) {
      const { kind, shares = [] } = entries[i];
      if (!WATCHED.includes(kind)) continue;
      if (kind === "keeper.joined" || kind === "keeper.left") return "cancelled";
      if (kind === "dice.rolled" || kind === "card.drawn")
        return shares.some(isOwn) ? "kept" : "unused";
      if (kind !== "order.resumed") return "unused";
      // Until the lane is opened, that is only the host's word.
      if (entries[i + 1]?.isSealed) return "kept";
    }
    return "open";
  }

  #keeperOf({ secret }) {
    if (this.#keeper?.secret !== secret)
      this.#keeper = new Keeper(this.name, secret, this.#log.started.campaign);
    return this.#keeper;
  }
}
