// Calls version 1 of a server's API.

const PATIENCE = 60_000,
  LONGEST_SILENCE = 40_000;

class Unreachable extends Error {}
class Refused extends Error {}
class OutOfDate extends Refused {}
class ShutOut extends Refused {}

class Server {
  // The `headers` say who is calling: by a token, or by the seat whose cookie goes with them.
  constructor(address, headers) {
    Object.assign(this, { address, headers });
  }

  at(route) {
    return new Server(this.address + route, this.headers);
  }

  get(route = "") {
    return this.#send(route, {});
  }

  submit(command) {
    const body = JSON.stringify({ command, key: randomHex(16) }),
      headers = { ...this.headers, "Content-Type": "application/json" };
    return this.#send("/commands", { method: "POST", headers, body });
  }

  // Calls `heard` whenever the log may have grown, until the connection is lost or `stop` aborts.
  async listen(after, heard, stop) {
    const silence = new AbortController(),
      wait = () => setTimeout(() => silence.abort(), LONGEST_SILENCE);
    let timer = wait();
    try {
      const signal = AbortSignal.any([stop, silence.signal]),
        response = await this.#fetch(`/events?after=${after}`, { signal }),
        reader = response.body.getReader();
      while (response.ok && !(await reader.read()).done) {
        clearTimeout(timer);
        timer = wait();
        heard();
      }
    } catch {
      // The caller's next request will say what is wrong.
    }
    clearTimeout(timer);
  }

  async #send(route, options) {
    let response, answer;
    try {
      response = await this.#fetch(route, { ...options, signal: AbortSignal.timeout(PATIENCE) });
      answer = await response.json();
    } catch {
      throw new Unreachable("The server does not answer.");
    }
    if (response.ok) return answer;
    if (response.status >= 429) throw new Unreachable("The server cannot answer just now.");
    throw new ({ 401: ShutOut, 409: OutOfDate }[response.status] ?? Refused)(answer.message);
  }

  #fetch(route, options) {
    return fetch(this.address + route, { headers: this.headers, redirect: "error", ...options });
  }
}
