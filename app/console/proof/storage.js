// What this browser remembers, in IndexedDB. A key is a list that begins with the kind of record.
// A write has reached the disk by the time that it is done.

const storage = {
  get: (key) => transact("readonly", (records) => records.get(key)),
  put: (key, value) => transact("readwrite", (records) => records.put(value, key)),
  // This fails if there is a record with that key already.
  add: (key, value) => transact("readwrite", (records) => records.add(value, key)),
  remove: (key) => transact("readwrite", (records) => records.delete(key)),
  // Every record whose key begins like this, in the order of their keys.
  under: (start) => transact("readonly", (records) => records.getAll(keysUnder(start))),
  async lastUnder(start) {
    const last = (records) => records.openCursor(keysUnder(start), "prev");
    return (await transact("readonly", last))?.value;
  },
};

const keysUnder = (start) => IDBKeyRange.bound(start, [...start, []]);

let database;

async function transact(mode, work) {
  database ??= new Promise((opened, failed) => {
    const request = indexedDB.open("decklog-proof");
    request.onupgradeneeded = () => request.result.createObjectStore("records");
    request.onsuccess = () => opened(request.result);
    request.onerror = () => failed(request.error);
  });
  const transaction = (await database).transaction("records", mode, { durability: "strict" }),
    request = work(transaction.objectStore("records"));
  return new Promise((done, failed) => {
    transaction.oncomplete = () => done(request.result);
    transaction.onabort = () => failed(transaction.error);
  });
}
