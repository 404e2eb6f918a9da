// Keeps what has been typed into each form that has `data-draft`, and the files chosen for it,
// until the store has taken them. They are in IndexedDB, so that a reload loses neither.

const MOST_BYTES = 1_000_000_000;

function valuesOf(form) {
  const values = {};
  for (const field of form?.elements ?? []) {
    const { name, type, checked, value } = field;
    if (!name || type === "file" || field.disabled) continue;
    if (name.endsWith("[]")) {
      const list = (values[name.slice(0, -2)] ??= []);
      if (checked || type !== "checkbox") list.push(value);
    } else if (type === "checkbox") values[name] = checked;
    else if (type !== "radio" || checked) values[name] = value;
  }
  return values;
}

function put(field, value) {
  if (field.type === "checkbox")
    field.checked = Array.isArray(value) ? value.includes(field.value) : value;
  else if (field.type === "radio") field.checked ||= field.value === value;
  else if (field.options && ![...field.options].some((option) => option.value === value)) return;
  else if (field.value !== value) field.value = value;
}

function whenDone(request) {
  return new Promise((resolve, reject) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
  );
}

class Drafts {
  #all = new Map();
  #database = null;

  // `owner` gives the campaign and the seat, so that one player's draft is not shown to another.
  constructor(owner) {
    this.owner = owner;
  }

  async load() {
    try {
      const opening = indexedDB.open("decklog");
      opening.onupgradeneeded = () => opening.result.createObjectStore("drafts", { keyPath: "id" });
      this.#database = await whenDone(opening);
      for (const draft of await whenDone(this.#store("readonly").getAll()))
        this.#all.set(draft.id, draft);
    } catch {
      this.#database = null; // The browser stores nothing, so drafts last only as long as the page.
    }
  }

  #store(mode = "readwrite") {
    return this.#database?.transaction("drafts", mode).objectStore("drafts");
  }

  of(form) {
    if (!form?.dataset.draft) return undefined;
    const id = `${this.owner()} ${form.dataset.draft}`;
    return this.#all.get(id) ?? { id, values: {}, files: {} };
  }

  has(form) {
    return this.#all.has(this.of(form).id);
  }

  keep(draft) {
    this.#all.set(draft.id, draft);
    this.#store()?.put(draft);
  }

  discard(draft) {
    this.#all.delete(draft.id);
    this.#store()?.delete(draft.id);
  }

  // Notes a change to a field. It throws if files are chosen that could never be sent.
  changed(field) {
    const draft = this.of(field.form);
    if (!draft || !field.name) return;
    const name = field.name.replace(/\[\]$/, "");
    if (field.type === "file") {
      const files = [...(field.multiple ? (draft.files[name] ?? []) : []), ...field.files];
      field.value = "";
      const most = Number(field.dataset.most ?? Infinity);
      if (files.length > most) throw new Error(`At most ${most} files can be added here.`);
      if (files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES)
        throw new Error("The files come to over 1,000 MB.");
      draft.files[name] = files;
    } else draft.values[name] = valuesOf(field.form)[name];
    draft.basis = field.form.dataset.basis;
    this.keep(draft);
    this.#listFiles(field.form, draft);
  }

  // Puts each draft back in its form. Says whether any had to give way to a click on the map.
  restore(within) {
    let isChanged = false;
    for (const form of within.querySelectorAll("form[data-draft]")) {
      const draft = this.of(form);
      const isRebased = this.#rebase(form, draft);
      if (isRebased || (form.draftId && form.draftId !== draft.id)) form.reset();
      isChanged ||= isRebased;
      form.draftId = draft.id;
      this.#listFiles(form, draft);
      for (const field of form.elements) {
        const value = draft.values[field.name?.replace(/\[\]$/, "")];
        if (value !== undefined && field.type !== "file") put(field, value);
      }
      if (!form.wasRestored && this.#all.has(draft.id))
        form.closest("details:not(.menu)")?.setAttribute("open", "");
      form.wasRestored = true;
    }
    return isChanged;
  }

  // An order's form has the order that it was begun from. If a click has since given that another
  // place or target, this replaces any that was typed, and the rest of the draft stands.
  #rebase(form, draft) {
    const [was, now] = [draft.basis, form.dataset.basis].map((basis) => JSON.parse(basis ?? "{}"));
    const isStale = (name) =>
      draft.basis && JSON.stringify(was[name]) !== JSON.stringify(now[name]);
    const stale = Object.keys(draft.values).filter(isStale);
    for (const name of stale) delete draft.values[name];
    draft.basis = form.dataset.basis;
    return stale.length > 0;
  }

  // Each `<ul data-files="NAME">` lists that field's files, with a caption each if it asks for them.
  #listFiles(form, draft) {
    for (const list of form.querySelectorAll("[data-files]")) {
      const name = list.dataset.files,
        files = draft.files[name] ?? [];
      if (list.files?.length === files.length && list.files.every((file, i) => file === files[i]))
        continue;
      list.files = files;
      list.replaceChildren(
        ...files.map((file, i) => {
          const remove = make(
            "button",
            { type: "button", className: "quiet", ariaLabel: `Remove ${file.name}` },
            "Remove",
          );
          remove.onclick = () => {
            draft.files[name] = files.toSpliced(i, 1);
            for (let j = i; j < files.length; j++)
              draft.values[`${name}.${j}`] = draft.values[`${name}.${j + 1}`];
            this.keep(draft);
            this.#listFiles(form, draft);
            form.dispatchEvent(new Event("change", { bubbles: true }));
          };
          const value = draft.values[`${name}.${i}`] ?? "";
          const caption = make("input", {
            name: `${name}.${i}`,
            value,
            placeholder: "Caption",
            ariaLabel: `Caption for ${file.name}`,
          });
          return make(
            "li",
            {},
            make("span", {}, file.name),
            "captions" in list.dataset ? caption : "",
            remove,
          );
        }),
      );
    }
  }
}
