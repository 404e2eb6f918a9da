// Shows what the presenters draw, and sends them what the player does. Templates ask for that with
// links and with `data-` attributes, which docs/architecture.md lists.

const UNANSWERED =
  "Decklog did not answer, so that may not have been done. Whatever you typed is kept.";

class Console {
  #head = 0;
  #asked = 0; // Requests are numbered, so that a slow reply never replaces a later one.
  #shown = 0;
  #moves = 0; // How often the player has gone somewhere or done something.
  #doing = null;
  #isDrawing = false;
  #isStale = false;
  #isLost = false;
  #watched = null;
  #alarm = 0;
  #page = ""; // The campaign and the screen that were last drawn.
  #sent = {}; // Holds the key of an act that has no draft to hold it.

  // `host` can `send` a request, fetch a `picture`, `watch` a log and `remember` an address.
  constructor(root, screen, host) {
    Object.assign(this, { root, screen, host, address: host.address });
    this.messages = new Messages(root);
    this.drafts = new Drafts(() => this.#parts("server", "campaign", "seat"));
    this.clicks = new Clicks();
    this.later = new Later(screen, {
      panel: async (panel, address = this.address) =>
        (await this.#ask({ panel, address }))?.reply.html,
      picture: host.picture,
      loaded: () => this.drafts.restore(screen),
    });
    this.board =
      host.map &&
      new Board(host.map, {
        clicked: (click, event) => this.#mapClicked(click, event),
        hovered: (unit, event) => showCard(screen, unit, event),
        redraw: () => this.refresh(),
      });
    root.addEventListener("click", (event) => this.#clicked(event));
    root.addEventListener("pointerdown", () => (this.clicks.isByKeyboard = false));
    root.addEventListener("input", (event) => this.#edited(event));
    root.addEventListener("change", (event) => this.#edited(event));
    root.addEventListener("submit", (event) => this.#submitted(event));
    root.addEventListener("keydown", (event) => this.#keyed(event));
    root.ariaBusy = true;
    this.drafts.load().then(() => this.refresh());
  }

  #part(name) {
    return new URLSearchParams(this.address).get(name) ?? "";
  }

  #parts(...names) {
    return `?${new URLSearchParams(names.map((name) => [name, this.#part(name)]))}`;
  }

  // Going somewhere

  go(address, isNewPage = false) {
    this.#stop();
    this.#doing = null;
    this.#adopt(address, isNewPage);
    this.refresh();
  }

  #adopt(address, isNewPage) {
    const before = this.#parts("campaign", "screen");
    this.address = address;
    this.host.remember(address, isNewPage && before !== this.#parts("campaign", "screen"));
  }

  async refresh() {
    this.#isStale = true;
    if (this.#isDrawing || this.#doing) return;
    this.#isDrawing = true;
    this.#markBusy();
    while (this.#isStale && !this.#doing) {
      this.#isStale = false;
      const moves = this.#moves,
        answer = await this.#ask({});
      if (answer) this.#draw(answer, moves === this.#moves);
    }
    this.#isDrawing = false;
    this.#markBusy();
  }

  #markBusy() {
    this.root.ariaBusy = Boolean(this.#isDrawing || this.#doing);
  }

  // Sends a request, with what is in the live forms. It gives nothing if there is no answer.
  async #ask(request, files = {}) {
    const number = ++this.#asked,
      drafts = {};
    for (const form of this.#liveForms) {
      drafts[form.dataset.draft] = this.drafts.of(form).values;
      files = { ...this.drafts.of(form).files, ...files };
    }
    const usual = {
      address: this.address,
      panel: this.host.panel,
      seen: this.#head,
      map: this.board?.onShow,
    };
    try {
      const answer = await this.host.send({ ...usual, drafts, ...request }, files);
      if (answer.reply.unreachable) throw new Error("The store cannot be reached.");
      return { ...answer, number, drafts };
    } catch (fault) {
      if (fault.isRefusal) this.messages.say(fault.message, true);
      else this.#connected(false);
      return undefined;
    }
  }

  #draw({ reply, number, drafts }, isCurrent) {
    if (number < this.#shown) return;
    if (isCurrent) this.#adopt(reply.address, true);
    const page = this.#parts("campaign", "screen"),
      isSamePage = page === this.#page;
    [this.#shown, this.#head, this.#page] = [number, reply.head, page];
    const hadFocus = this.screen.contains(document.activeElement);
    morph(this.screen, reply.html);
    const isRedrafted = this.drafts.restore(this.screen);
    this.later.look();
    if (isCurrent)
      for (const slider of this.screen.querySelectorAll("[type=range]"))
        slider.value = slider.defaultValue;
    if (hadFocus && !this.root.contains(document.activeElement)) this.#refocus(isSamePage);
    this.host.entitle?.(reply.title);
    this.board?.show(reply.map);
    this.root.dispatchEvent(new Event("decklog:drawn", { bubbles: true }));
    this.#watch();
    this.#setAlarm();
    // A live form that has just come up may have a draft that this screen was not drawn from.
    const isUnsent = (form) => !(form.dataset.draft in drafts) && this.drafts.has(form);
    if (isRedrafted || this.#liveForms.some(isUnsent)) this.refresh();
  }

  get #liveForms() {
    return [...this.screen.querySelectorAll("form[data-live]")];
  }

  // What had the keyboard's focus has gone, so it goes to whatever is most likely wanted next.
  #refocus(isSamePage) {
    const places = isSamePage
      ? [
          ".orders form :is(input, select, textarea, button)",
          ".orders :is(a, button)",
          ".prompt .main",
          "main",
        ]
      : ["main h1", ".prompt > div > p"];
    const next = places.map((place) => this.screen.querySelector(place)).find(Boolean);
    if (next?.tabIndex < 0) next.tabIndex = -1;
    if (matchMedia("(hover: hover)").matches) next?.focus({ preventScroll: true });
  }

  // Doing something

  // `seen` is the entry that was on show at the click, since play may go on behind a question.
  async act(act, values, form, seen = this.#head) {
    if (this.#doing) return;
    this.#stop();
    const draft = this.drafts.of(form),
      typed = JSON.stringify(valuesOf(form));
    const request = { act, values: { ...valuesOf(form), ...values } };
    const reply = await this.#do(
      { ...request, seen, key: this.#keyFor(request, draft) },
      draft?.files,
      (reply) => {
        if (draft) delete draft.sent;
        const isTaken =
          !reply.refusal &&
          draft &&
          !("keeps" in form.dataset) &&
          typed === JSON.stringify(valuesOf(form));
        if (isTaken) this.#discard(form, draft);
        else if (draft) this.drafts.keep(draft);
      },
    );
    if (reply?.again) this.#repeat(request, reply.again);
  }

  // The same act keeps its key until it has been answered, so that sending it again does it once.
  #keyFor(request, draft) {
    const holder = draft ?? this.#sent,
      what = JSON.stringify([request, draft ? 0 : this.#head]);
    if (holder.sent?.what !== what)
      holder.sent = { what, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    if (draft) this.drafts.keep(draft);
    return holder.sent.key;
  }

  #discard(form, draft = this.drafts.of(form)) {
    this.drafts.discard(draft);
    form.reset();
    this.drafts.restore(this.screen);
  }

  async #do(request, files, answered) {
    this.messages.say("");
    const moves = this.#moves,
      doing = (this.#doing = this.#ask(request, files));
    this.#markBusy();
    const answer = await doing;
    if (this.#doing === doing) this.#doing = null;
    this.#markBusy();
    if (!answer) return this.#isLost ? this.messages.say(UNANSWERED, true) : undefined;
    const { reply, download } = answer;
    this.#sent = {};
    answered?.(reply);
    if (moves === this.#moves) this.#draw(answer, true);
    if (moves !== this.#moves || this.#isStale) this.refresh();
    this.messages.say(reply.refusal || reply.notice, Boolean(reply.refusal));
    if (reply.dialog) this.messages.show(reply.dialog);
    if (download) save(download.name, download.blob);
    return moves === this.#moves ? reply : undefined;
  }

  async #repeat(request, again) {
    const moves = this.#moves;
    while (again && moves === this.#moves) {
      this.messages.working(again.text, again.stop, () => (this.#stop(), this.refresh()));
      await new Promise((done) => setTimeout(done, again.seconds * 1000));
      if (moves !== this.#moves) return;
      again = (await this.#do({ ...request, values: { ...request.values, ...again.values } }))
        ?.again;
    }
    if (moves === this.#moves) this.messages.working("");
  }

  #stop() {
    this.#moves++;
    this.messages.working("");
  }

  async #clicked(event) {
    if (event.target.dataset.copies) return copy(event.target);
    const source = event.target.closest("[data-act], [data-map], a[href^='?'], [data-discards]");
    for (const menu of this.screen.querySelectorAll("details.menu[open]"))
      menu.open &&= menu.contains(event.target) && (!source || menu.contains(source.form ?? null));
    if (event.target.matches("[data-when-full] [type=radio]")) {
      const { form } = event.target;
      if (this.clicks.completesThrow(event))
        setTimeout(() => this.act(form.dataset.whenFull, {}, form));
      return;
    }
    if (!source || (source.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    event.preventDefault();
    event.stopPropagation(); // Jupyter would open a link in a new tab.
    const { act, values, ask, map, discards } = source.dataset,
      form = source.closest("form");
    if (map) return this.board?.view.fit();
    const isDouble = this.clicks.isDouble(event) && !("repeats" in source.dataset),
      seen = this.#head;
    if (act && (isDouble || (!source.formNoValidate && form?.reportValidity() === false))) return;
    if (ask && !(await this.messages.ask(ask, source.textContent.trim()))) return;
    if (act)
      return this.act(
        act,
        JSON.parse(values ?? "{}"),
        "alone" in source.dataset ? null : form,
        seen,
      );
    if (discards !== undefined) this.#discard(form);
    if (this.messages.dialog.open) this.messages.dialog.close();
    this.messages.say("");
    if (source.href) this.go(source.getAttribute("href"), true);
  }

  async #mapClicked(click, event) {
    if (this.clicks.isDouble(event)) return;
    await this.#doing;
    await new Promise(queueMicrotask); // The reply to the last click is drawn first.
    const map = this.board.map;
    if (!map?.click) return;
    const tick = this.screen.querySelector(
      `.order-form [type=checkbox][value="${CSS.escape(click.on)}"]`,
    );
    if (tick) return tick.click(); // The form asks for a list of units, and this is one of them.
    if (!map.selected && click.on && !click.dragged) this.board.select(click.on);
    this.act(map.click, click);
  }

  #edited({ type, target }) {
    const form = target.form ?? target.closest("form");
    try {
      if (type === (target.type === "file" ? "change" : "input") && target.form)
        this.drafts.changed(target);
    } catch (fault) {
      this.messages.say(fault.message, true);
    }
    if (form?.dataset.live !== undefined && (type === "change" || target.type === "number"))
      this.refresh();
    if (form?.dataset.go === type) this.#goBy(form);
  }

  #submitted(event) {
    if (event.target.hasAttribute("method")) return; // The browser sends that kind itself.
    event.preventDefault();
    if ("go" in event.target.dataset) this.#goBy(event.target);
  }

  // A form with `data-go` puts its fields in the address.
  #goBy(form) {
    const address = new URLSearchParams(form.getAttribute("action") ?? this.address);
    for (const [name, value] of Object.entries(valuesOf(form)))
      value ? address.set(name, value) : address.delete(name);
    this.go(`?${address}`, true);
  }

  #keyed(event) {
    const { key, target } = event;
    const isLeaflets = target.closest(".map") && /^(Arrow|[-+=_]$)/.test(key); // It listens on the document.
    if (!isLeaflets) event.stopPropagation(); // Keys are not for Jupyter's shortcuts.
    this.clicks.isByKeyboard = true;
    if (event.repeat && (key === "Enter" || key === " ") && target.matches("button, a, input"))
      event.preventDefault();
    if (this.messages.dialog.open) return;
    const menu = this.screen.querySelector("details.menu[open]");
    if (key === "Escape" && menu) menu.open = false;
    else if (key === "Escape") this.screen.querySelector("[data-escape]")?.click();
    else if (key === "z" && (event.ctrlKey || event.metaKey) && !target.form)
      this.screen.querySelector("[data-undo]")?.click();
  }

  // Staying up to date

  #watch() {
    const campaign = this.#parts("server", "campaign", "seat");
    if (this.#watched?.campaign === campaign) return;
    this.#watched?.stop();
    let company = "";
    const stop = this.host.watch(campaign, async (beat) => {
      this.#connected(Boolean(beat));
      if (!beat) return;
      await this.#doing; // Its own reply may bring this very news.
      setTimeout(() => {
        if (beat.head !== this.#head || String(beat.here) !== company) this.refresh();
        company = String(beat.here);
      });
    });
    this.#watched = { campaign, stop };
  }

  // Time alone can change a screen. A long wait is made in parts, since a timer would overflow.
  #setAlarm() {
    clearTimeout(this.#alarm);
    const seconds = this.screen.querySelector("[data-redraw-in]")?.dataset.redrawIn;
    if (seconds) this.#alarm = setTimeout(() => this.refresh(), Math.min(seconds, 3600) * 1000);
  }

  #connected(isConnected) {
    const wasLost = this.#isLost;
    this.#isLost = !isConnected;
    this.root.classList.toggle("lost", !isConnected);
    this.messages.connection.textContent = isConnected ? "" : this.host.whenLost;
    if (!isConnected) return this.#watch();
    if (!wasLost) return;
    if (this.messages.notice.textContent.startsWith(UNANSWERED))
      this.messages.say(
        "The connection is back. If your last step is not in the log, take it again.",
      );
    this.refresh();
  }

  close() {
    clearTimeout(this.#alarm);
    this.#watched?.stop();
  }
}
