// Hashes and signatures, all by the browser's own WebCrypto. Bytes are passed as hexadecimal.

// Something does not hold. Its message is a clause that says what.
class Fault extends Error {}

function need(condition, why) {
  if (!condition) throw new Fault(why);
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

function hex(buffer) {
  return Array.from(new Uint8Array(buffer), (byte) => HEX[byte]).join("");
}

function unhex(text, size = 32) {
  const isSound = typeof text === "string" && text.length === 2 * size && /^[0-9a-f]*$/.test(text);
  need(isSound, "a hex field is malformed");
  return new Uint8Array(size).map((_, i) => parseInt(text.slice(2 * i, 2 * i + 2), 16));
}

// Joins bytes, and the UTF-8 of any text among them.
function joined(parts) {
  const all = parts.map((part) => (typeof part === "string" ? UTF8.encode(part) : part)),
    whole = new Uint8Array(all.reduce((size, part) => size + part.length, 0));
  all.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

const UTF8 = new TextEncoder();

async function sha256(...parts) {
  return hex(await crypto.subtle.digest("SHA-256", joined(parts)));
}

async function hmac(secret, ...parts) {
  const how = { name: "HMAC", hash: "SHA-256" },
    key = await crypto.subtle.importKey("raw", unhex(secret), how, false, ["sign"]);
  return hex(await crypto.subtle.sign("HMAC", key, joined(parts)));
}

async function isSigned(key, signature, ...parts) {
  const signer = await crypto.subtle.importKey("raw", unhex(key), "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", signer, unhex(signature, 64), joined(parts));
}

function randomHex(size) {
  return hex(crypto.getRandomValues(new Uint8Array(size)));
}

// Why this browser can check nothing, or "" if it can.
async function lackOfCryptography() {
  if (!crypto.subtle)
    return (
      "This page came by plain HTTP, where a browser allows no cryptography. So it keeps no " +
      "receipt, would not notice if the log were changed, and cannot be a witness. The saved " +
      "checker can do all three."
    );
  try {
    await crypto.subtle.generateKey("Ed25519", false, ["sign"]);
    return "";
  } catch {
    return (
      "This browser lacks the cryptography that Decklog signs with (Ed25519), so it can check " +
      "nothing and cannot be a witness. Update it, or use another."
    );
  }
}
