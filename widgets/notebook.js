// Starts the console in a notebook: requests go to the kernel, and the map is ipyleaflet's.

const PIECE = 1_000_000; // Jupyter drops a message of over 10 MiB without a word.
const SILENCE = 8_000;

// Sends requests to the kernel, and matches its answers to them.
class Kernel {
  #waiting = new Map();

  constructor(model) {
    this.model = model;
    this.heard = (message, buffers) => this.#waiting.get(message.id)?.(message, buffers);
    model.on("msg:custom", this.heard);
  }

  ask(message, buffers = [], id = crypto.getRandomValues(new Uint32Array(2)).join("-")) {
    return new Promise((resolve, reject) => {
      const pieces = [];
      const settle = (how, value) => (this.#waiting.delete(id), how(value));
      this.#waiting.set(id, (answer, buffers) => {
        pieces.push(...(buffers ?? []));
        if (answer.isLost) settle(reject, new Error("The kernel does not answer."));
        else if (answer.refusal)
          settle(reject, Object.assign(new Error(answer.refusal), { isRefusal: true }));
        else if (!answer.more)
          settle(resolve, { ...answer, id, blob: new Blob(pieces, { type: answer.type ?? "" }) });
      });
      this.model.send({ ...message, id }, undefined, buffers);
    });
  }

  async send(request, files) {
    let id;
    for (const [field, list] of Object.entries(files)) {
      for (const file of list) {
        ({ id } = await this.ask({ do: "begin", field, name: file.name }, [], id));
        for (let at = 0; at < file.size; at += PIECE)
          await this.ask({ do: "add" }, [await file.slice(at, at + PIECE).arrayBuffer()], id);
      }
    }
    const { reply, name, blob } = await this.ask({ do: "request", request }, [], id);
    return { reply: JSON.parse(reply), download: name && { name, blob } };
  }

  // The kernel answers when the log grows, or after a few seconds. Silence means that it has gone,
  // or is busy with a cell, and then nothing that is waiting for it may be taken as done.
  watch(address, heard) {
    let isWanted = true,
      timer;
    const giveUp = () => [...this.#waiting.values()].forEach((waiter) => waiter({ isLost: true }));
    (async () => {
      for (let head = -1; isWanted;) {
        timer = setTimeout(giveUp, SILENCE);
        const answer = await this.ask({ do: "wait", address, head }).catch(() => null);
        clearTimeout(timer);
        head = answer?.beat?.head ?? -1;
        if (isWanted) heard(answer?.beat);
        if (!answer?.beat) await new Promise((done) => setTimeout(done, 1_000));
      }
    })();
    return () => ((isWanted = false), clearTimeout(timer));
  }
}

function start(model, el) {
  const root = el.closest(".decklog"),
    kernel = new Kernel(model),
    element = root.querySelector(".map");
  const map = element && {
    element,
    setView: (centre, zoom) => model.send({ do: "view", centre, zoom }),
    showBoard() {}, // The kernel has given the picture to ipyleaflet already.
  };
  const shown = new Console(root, el, {
    address: model.get("address"),
    panel: model.get("panel"),
    map,
    send: (request, files) => kernel.send(request, files),
    watch: (address, heard) => kernel.watch(address, heard),
    whenLost: "Reconnecting… The notebook’s kernel is busy, or has stopped.",
    picture: async (address) =>
      URL.createObjectURL((await kernel.ask({ do: "picture", address })).blob),
    remember(address) {
      if (address === model.get("address")) return;
      model.set("address", address);
      model.save_changes();
    },
  });
  const moved = () => model.get("address") !== shown.address && shown.go(model.get("address"));
  model.on("change:address", moved);
  return () => (
    shown.close(),
    model.off("change:address", moved),
    model.off("msg:custom", kernel.heard)
  );
}

// The widget is drawn before it is put in its box, beside the map.
function render({ model, el }) {
  let stop;
  el.classList.add("screen");
  el.innerHTML = model.get("first");
  const timer = setInterval(() => {
    if (
      !el.closest(".decklog") ||
      (model.get("has_map") && !el.closest(".decklog").querySelector(".map .leaflet-container"))
    )
      return;
    clearInterval(timer);
    stop = start(model, el);
  }, 20);
  return () => (clearInterval(timer), stop?.());
}

export default { render };
