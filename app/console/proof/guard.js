// Looks after one seat in one served campaign: keeps its receipt, and witnesses if asked to.
// A browser's tabs take turns at that, and all that they know is in its storage.

const LOOK_AGAIN = 2_000;

class Guard {
  isWitness = false;
  isFinished = false;
  isBusy = false;
  hasLooked = false;
  isShutOut = false; // The server no longer takes this seat's token.
  distrust = ""; // Why the server's log cannot be the one that was seen before.
  stopped = null;
  trouble = ""; // Why the last look failed.
  refusal = ""; // Why the last thing that the player asked for was not done.
  broken = []; // Receipts that the log has broken, which the player has agreed to pass over.
  onchange = () => {};
  #isDue = false;
  #listening = null;
  #retry;

  // The `summary` has the campaign's `key` and `name`, and the `player` whose seat it is.
  constructor(api, { key, name, player }, runsIn) {
    Object.assign(this, { key, name, player, runsIn });
    this.server = api.at(`/campaigns/${encodeURIComponent(key)}`);
    this.log = new Mirror(this.server, key);
    this.witness = new Witness(this.log, this.server, player, runsIn);
  }

  async look() {
    if (this.#isDue) return;
    this.#isDue = true;
    await this.#inTurn(() => (this.#isDue = false));
  }

  join({ goOn = false } = {}) {
    navigator.storage?.persist?.().catch(() => {});
    return this.#asked(async () => {
      // This comes first, since the server may take the joining and its answer be lost.
      await storage.put(this.#wish, true);
      try {
        await this.witness.step({ goOn, mayJoin: true });
      } catch (fault) {
        if (fault instanceof Refused && !this.isWitness) await storage.remove(this.#wish);
        if (!(fault instanceof Stopped)) throw fault;
      }
    });
  }

  leave() {
    return this.#asked(async () => {
      await this.witness.leave();
      await storage.remove(this.#wish);
    });
  }

  acceptLog() {
    return this.#asked(() => this.log.startAfresh());
  }

  close() {
    this.look = async () => {};
    this.#listening?.abort();
  }

  // The key of the record that the player wants this browser to be a witness.
  get #wish() {
    return ["witnessing", this.key, this.player];
  }

  async #asked(work) {
    [this.isBusy, this.refusal] = [true, ""];
    this.onchange();
    await this.#inTurn(() =>
      work().catch((fault) => (this.refusal = `That was not done. ${explained(fault)}`)),
    );
    this.isBusy = false;
    this.onchange();
  }

  // Does something, and then whatever the log calls for, while no other tab does either.
  async #inTurn(first) {
    clearTimeout(this.#retry);
    try {
      await navigator.locks.request(`decklog/turn/${this.key}`, async () => {
        await first();
        await this.#catchUp();
      });
      [this.distrust, this.stopped, this.trouble, this.isShutOut] = ["", null, "", false];
    } catch (fault) {
      this.isShutOut = fault instanceof ShutOut;
      if (fault instanceof Stopped) [this.distrust, this.stopped, this.trouble] = ["", fault, ""];
      else if (fault instanceof Distrusted) [this.distrust, this.trouble] = [fault.message, ""];
      else this.trouble = explained(fault);
      if (fault instanceof Unreachable) this.#retry = setTimeout(() => this.look(), LOOK_AGAIN);
      if (fault instanceof Refused) this.#listening?.abort();
    }
    this.hasLooked = true;
    this.onchange();
  }

  async #catchUp() {
    this.isWitness = Boolean(await storage.get(this.#wish));
    this.broken = await this.log.brokenReceipts();
    if (this.isWitness) {
      while (await this.witness.step());
      this.isFinished = (await this.server.get()).finished;
    } else await this.log.refresh({ whole: false });
    if (!this.isWitness || this.isFinished) this.#listening?.abort();
    else if (!this.#listening || this.#listening.signal.aborted) this.#listen();
  }

  // One tab holds a stream open, which unlike a timer is not slowed down while the tab is hidden.
  #listen() {
    const { signal } = (this.#listening = new AbortController());
    const follow = async () => {
      while (!signal.aborted) {
        await this.server.listen(this.log.mark?.n ?? 0, () => this.look(), signal);
        if (signal.aborted) return;
        await this.look();
        await new Promise((done) => setTimeout(done, LOOK_AGAIN));
      }
    };
    const name = `decklog/listen/${this.key}/${this.player}`;
    navigator.locks.request(name, { signal }, follow).catch(() => {});
  }
}

function explained(fault) {
  if (!(fault instanceof DOMException)) return fault.message;
  return `This browser will not keep a receipt or a secret here (${fault.name}).`;
}
