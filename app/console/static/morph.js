// Brings part of a page up to date by changing only what differs. A field that has been typed in
// keeps its text, and a fold stays as the reader left it.

function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const focused = document.activeElement;
  morphChildren(element, template.content);
  if (focused?.isConnected && document.activeElement !== focused)
    focused.focus({ preventScroll: true });
}

function identity(element) {
  const { draft, key, later, act } = element.dataset;
  return [element.localName, element.getAttribute("name"), draft, key, later, act].join(" ");
}

function morphChildren(old, fresh) {
  const spare = Map.groupBy(old.children, identity);
  const wanted = [...fresh.childNodes].map((node) => {
    const match = node.nodeType === Node.ELEMENT_NODE && spare.get(identity(node))?.shift();
    if (match) morphElement(match, node);
    return match || node;
  });
  arrange(old, wanted);
}

// Gives an element these children, and moves as few of them as it easily can.
function arrange(parent, children) {
  const kept = new Set(children);
  for (const child of [...parent.childNodes]) if (!kept.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

function morphElement(old, fresh) {
  if ("own" in old.dataset || old.isEqualNode(fresh)) return; // The script fills what is its own.
  if ("adds" in fresh.dataset) return addTo(old, fresh);
  const { later, version, stays } = fresh.dataset;
  const isLoaded = later && (stays !== undefined || version === old.dataset.version);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "src" && "picture" in old.dataset) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (later && !isLoaded) old.loaded = null;
  if (!isLoaded) morphChildren(old, fresh);
}

// News is sent only once, and stays until it has faded or there is newer.
function addTo(old, fresh) {
  if (fresh.children.length) old.replaceChildren(...fresh.children);
}

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
