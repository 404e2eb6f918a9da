// Starts the console as a plain page: requests go by HTTP, and the map is Leaflet's.

const SILENCE = 6_000,
  RETRY = 1_500,
  WHILE_HIDDEN = 5_000;

// Some tunnels hold a stream back until it ends. Behind one, the page asks again and again instead.
let isHeldBack = false;

async function send(request, files) {
  const uploads = Object.entries(files).flatMap(([field, list]) =>
    list.map((file) => [field, file]),
  );
  let body = JSON.stringify(request);
  if (uploads.length) {
    // The files follow the request, one after another, so that the server need hold none in memory.
    const listed = uploads.map(([field, { name, size }]) => ({ field, name, size }));
    body = new Blob([
      JSON.stringify({ request, files: listed }),
      "\n",
      ...uploads.map(([, file]) => file),
    ]);
  }
  const response = await fetch(uploads.length ? "upload" : "console", { method: "POST", body });
  if (response.status >= 502) throw new Error(response.statusText);
  if (!response.ok)
    throw Object.assign(new Error((await response.json()).message), { isRefusal: true });
  const name = response.headers.get("Decklog-File");
  if (!name) return { reply: await response.json() };
  const whole = await response.blob(),
    length = Number(response.headers.get("Decklog-Reply-Length"));
  const reply = JSON.parse(await whole.slice(0, length).text());
  return { reply, download: { name: decodeURIComponent(name), blob: whole.slice(length) } };
}

// A browser allows a site only six connections, so a hidden tab does not hold its stream open.
function watch(campaign, heard) {
  let stream, timer;
  const after = (delay, work) => (clearTimeout(timer), (timer = setTimeout(work, delay)));
  const lost = () => (stream.close(), heard(null), after(RETRY, listen));
  function listen() {
    stream = new EventSource(`events${campaign}${isHeldBack ? "&once=1" : ""}`);
    stream.onerror = lost;
    stream.onmessage = ({ data }) => {
      heard(JSON.parse(data));
      if (!document.hidden && !isHeldBack) return after(SILENCE, lost);
      stream.close();
      after(document.hidden ? WHILE_HIDDEN : RETRY, listen);
    };
    after(SILENCE, isHeldBack ? lost : () => ((isHeldBack = true), stream.close(), listen()));
  }
  listen();
  return () => (stream.close(), clearTimeout(timer));
}

function leafletMap(element) {
  const options = {
    crs: L.CRS.Simple,
    zoomSnap: 0,
    zoomDelta: 0.5,
    minZoom: 0,
    maxZoom: 9,
    keyboardPanDelta: 24,
    wheelPxPerZoomLevel: 200,
  };
  const map = L.map(element, {
    ...options,
    attributionControl: false,
    zoomControl: false,
    doubleClickZoom: false,
  }).setView([0, 0], 3);
  L.control.zoom({ position: "bottomright" }).addTo(map);
  const board = L.imageOverlay("data:,", [
    [0, 0],
    [1, 1],
  ]);
  return {
    element,
    setView: (centre, zoom) =>
      map.invalidateSize({ pan: false }).setView(centre, zoom, { animate: false }),
    showBoard(picture, corner) {
      URL.revokeObjectURL(board.getElement()?.src);
      board.setUrl(URL.createObjectURL(new Blob([picture], { type: "image/svg+xml" })));
      board.setBounds(L.latLngBounds([0, 0], corner)).addTo(map);
    },
  };
}

const shown = new Console(document.body, document.querySelector(".screen"), {
  address: location.search,
  map: leafletMap(document.querySelector(".map")),
  send,
  watch,
  whenLost: `Reconnecting… ${
    "served" in document.body.dataset
      ? "If this goes on, ask your host whether the game is still being shared."
      : "If you have stopped Decklog, start it again."
  }`,
  picture: (address) => `picture${address}`,
  entitle: (title) => (document.title = title),
  remember(address, isNewPage) {
    if (isNewPage) history.pushState(null, "", address);
    else if (address !== location.search) history.replaceState(null, "", address);
  },
});

// Going back to another seat's page would show its secrets, so that asks first too.
addEventListener("popstate", () => {
  const [from, to] = [shown.address, location.search].map((query) => new URLSearchParams(query));
  const isOtherSeat =
    from.get("campaign") === to.get("campaign") &&
    to.has("seat") &&
    from.get("seat") !== to.get("seat");
  if (isOtherSeat)
    Object.entries({ screen: "seats", to: to.get("seat"), seat: from.get("seat") }).forEach(
      (part) => to.set(...part),
    );
  shown.go(`?${to}`);
});

// A list of campaigns has no live stream of its own, so it is brought up to date when it is seen.
addEventListener("visibilitychange", () => document.hidden || shown.refresh());
