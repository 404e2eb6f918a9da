// Everything that lies over the screen: a notice, a question, a result, and the connection's state.

const NOTICE_SECONDS = 8;

class Messages {
  #timer;

  constructor(root) {
    this.connection = make("p", { className: "connection", role: "alert" });
    this.notice = make("div", { className: "notice", role: "status" });
    this.progress = make("div", { className: "notice progress", role: "status" });
    this.dialog = make("dialog", { ariaLabel: "Decklog" });
    root.append(
      make("div", { className: "messages" }, this.connection, this.progress, this.notice),
      this.dialog,
    );
  }

  // A refusal stays until the next thing is done. So does a long notice.
  say(text, isRefusal = false) {
    clearTimeout(this.#timer);
    const close = make(
      "button",
      { type: "button", ariaLabel: "Dismiss", onclick: () => this.say("") },
      "×",
    );
    this.notice.replaceChildren(...(text ? [make("p", {}, text), close] : []));
    this.notice.classList.toggle("refused", isRefusal);
    if (text && !isRefusal && text.length < 200)
      this.#timer = setTimeout(() => this.say(""), NOTICE_SECONDS * 1000);
  }

  working(text, label, stop) {
    if (!text) return this.progress.replaceChildren();
    if (!this.progress.firstChild)
      this.progress.append(make("p"), make("button", { type: "button" }));
    this.progress.firstChild.textContent = text;
    Object.assign(this.progress.lastChild, { textContent: label, onclick: stop });
  }

  show(html) {
    const body = make("div", { className: "result", tabIndex: 0, innerHTML: html });
    this.#open(body, make("button", { value: "" }, "Close"));
  }

  // Asks before a grave step. The answer that Enter gives is "no".
  ask(question, yes) {
    const no = make("button", { value: "", autofocus: true }, "Cancel");
    this.#open(
      make("p", {}, question),
      no,
      make("button", { value: "yes", className: "grave" }, yes),
    );
    return new Promise(
      (answer) => (this.dialog.onclose = () => answer(this.dialog.returnValue === "yes")),
    );
  }

  #open(body, ...buttons) {
    this.dialog.returnValue = "";
    this.dialog.replaceChildren(
      body,
      make("form", { method: "dialog", className: "row end" }, ...buttons),
    );
    if (!this.dialog.open) this.dialog.showModal();
  }
}

function save(name, blob) {
  const link = make("a", { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Copies a button's text. Where the browser allows no such thing, the text is at least selected.
async function copy(button) {
  getSelection().selectAllChildren(button.closest("dialog").querySelector(".link"));
  try {
    await navigator.clipboard.writeText(button.dataset.copies);
    button.textContent = "Copied";
  } catch {
    button.textContent = "It is selected: copy it yourself";
  }
}
