// Entries, their links and receipts, as docs/log-format.md defines them.

const FIRST_LINK = "00".repeat(32),
  HOST = "host",
  CHAIN_LENGTH = 1024;

const TOKENS = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]|-?\d[\d.eE+-]*/gs,
  RECEIPT =
    /^(decklog:1:([!-9;-~]+):([1-9]\d{0,15}):([0-9a-f]{64}):([0-9a-f]{64})):([0-9a-f]{128})$/;

// JSON.parse alone would hide a key that is given twice, and round off a number.
function parseStrictly(text) {
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Fault("it is not a line of a Decklog log");
  }
  const objects = [];
  for (const [token, string, colon] of text.matchAll(TOKENS)) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (colon) {
      const key = JSON.parse(string);
      need(!objects.at(-1).has(key), "a key is given twice");
      objects.at(-1).add(key);
    } else if (!string)
      need(/^-?\d+$/.test(token) && Number.isSafeInteger(+token), "a number is not allowed");
  }
  return value;
}

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (typeof value === "string") need(value.isWellFormed(), "its text is not Unicode");
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const keys = Object.keys(value).sort(byCodePoints);
  return `{${keys.map((key) => `${canonical(key)}:${canonical(value[key])}`)}}`;
}

// JavaScript's own order puts emoji before some letters.
function byCodePoints(a, b) {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

// Checks that an entry comes next after the one that has this number and link.
async function checkFollows(entry, { n, link }) {
  need(typeof entry?.lane === "string", "it is not an entry of a Decklog log");
  need(entry.n === n + 1, "it is out of order");
  const { event, salt, lane } = entry,
    digest = event == null ? entry.digest : await sha256(unhex(salt, 16), canonical(event));
  need(
    entry.link === (await sha256(unhex(link), unhex(digest), lane)),
    "it does not match its link",
  );
  need(event != null || lane !== "open", "it is sealed, but is in the open lane");
}

// Reads a receipt, and checks its signature.
async function readReceipt(text) {
  const parts = RECEIPT.exec(text);
  need(parts, "it is not a whole receipt");
  const [, statement, campaign, n, link, key, signature] = parts;
  need(await isSigned(key, signature, statement), "its signature is false");
  return { campaign, n: Number(n), link, key };
}

// What a witness signs when it gives up a share.
function witnessedMessage(request, { share, next }) {
  return ["decklog/share", unhex(request), unhex(share), next ? unhex(next) : ""];
}
