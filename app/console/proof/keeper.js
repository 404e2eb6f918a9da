// A witness's secret for one joining of a campaign, and the shares that follow from it.

const PKCS8_HEADING = unhex("302e020100300506032b657004220420", 16); // An Ed25519 seed follows it.

class Keeper {
  #chains = new Map();

  constructor(name, secret, campaign) {
    Object.assign(this, { name, secret, campaign });
  }

  async commitments(lanes) {
    const each = async (lane) => [lane, await this.#commitment(lane, 0)];
    return Object.fromEntries(await Promise.all(lanes.map(each)));
  }

  // The share that is due when `spent` have been used in the lane, signed for a request's link.
  async share(lane, spent, request) {
    const number = Math.floor(spent / CHAIN_LENGTH),
      place = spent % CHAIN_LENGTH,
      share = { keeper: this.name, share: (await this.#chain(lane, number))[place] };
    if (place === CHAIN_LENGTH - 1) share.next = await this.#commitment(lane, number + 1);
    const message = joined(witnessedMessage(request, share)),
      signature = await crypto.subtle.sign("Ed25519", await this.#privateKey(), message);
    return { ...share, signature: hex(signature) };
  }

  async publicKey() {
    const { x } = await crypto.subtle.exportKey("jwk", await this.#privateKey()),
      bytes = atob(x.replaceAll("-", "+").replaceAll("_", "/"));
    return hex(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  }

  async #privateKey() {
    const seed = unhex(await hmac(this.secret, "decklog/key"));
    return crypto.subtle.importKey("pkcs8", joined([PKCS8_HEADING, seed]), "Ed25519", true, [
      "sign",
    ]);
  }

  async #commitment(lane, number) {
    return sha256(unhex((await this.#chain(lane, number))[0]));
  }

  // A chain's shares in the order of use. Each is the hash of the one after it.
  async #chain(lane, number) {
    const name = canonical([this.campaign, lane, number]);
    if (!this.#chains.has(name)) {
      const shares = [await hmac(this.secret, name)];
      while (shares.length < CHAIN_LENGTH) shares.push(await sha256(unhex(shares.at(-1))));
      this.#chains.set(name, shares.reverse());
    }
    return this.#chains.get(name);
  }
}
