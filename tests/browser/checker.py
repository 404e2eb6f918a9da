"""The saved checker in Chromium, with ways to put its verifier and witness to Python's tests."""

import base64
import json
import uuid
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import msgspec

from decklog import DecklogError, Refused
from decklog.console.proof import checker
from decklog.domain.errors import OutOfDate
from decklog.remote import wire
from decklog.server.service import SeatAccess, ServerService
from decklog.service import seat_tokens
from tests.browser.screen import watched_page

_VERIFY = """async ([contents, receipts]) => {
  const bytes = Uint8Array.from(atob(contents), (each) => each.charCodeAt(0));
  const { log, failure } = await verify(new Blob([bytes]), receipts);
  return { failure, head: log.head, count: log.count, doubts: [...log.doubts] };
}"""

# Each "computer" has a database of its own, and the server is called through Python.
_STEP = """async ({ id, computer, name, goOn }) => {
  const call = async (route, body) => {
    const { answer, refusal, isLate } = JSON.parse(await callServer(id, route, body));
    if (refusal) throw new (isLate ? OutOfDate : Refused)(refusal);
    return answer;
  };
  const server = {
    get: (route = "") => call(route, ""),
    submit: (command) => call("", JSON.stringify({ command })),
  };
  window.made ??= {};
  database = made[computer] ??= new Promise((opened) => {
    const request = indexedDB.open(computer);
    request.onupgradeneeded = () => request.result.createObjectStore("records");
    request.onsuccess = () => opened(request.result);
  });
  const log = (made[`log ${id}`] ??= new Mirror(server, id));
  try {
    const witness = (made[id] ??= new Witness(log, server, name, "file"));
    return { done: await witness.step({ goOn, mayJoin: true }) };
  } catch (fault) {
    if (!(fault instanceof Stopped)) throw fault;
    return { stopped: fault.message, remedy: fault.remedy };
  }
}"""


@contextmanager
def opened_from_disk(context, folder):
    path = folder / "checker.html"
    path.write_bytes(checker())
    with watched_page(context) as page:
        page.goto(path.as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        yield page


def verified(page, path, receipts=()):
    return page.evaluate(_VERIFY, [base64.b64encode(path.read_bytes()).decode(), list(receipts)])


class ScriptWitness:
    """Stands in for `Witness`. It sees only its own `Mirror`, so its pledges alone must stop it."""

    everyone = {}

    def __init__(self, page, store, campaign, name, computer):
        self.name, self._page, self._store, self._id = name, page, store, uuid.uuid4().hex
        self._computer, self.everyone[self._id] = computer, self
        token = campaign.invite(campaign.side or "player", name)
        self._who = seat_tokens.holder(store._database(), token)
        self._service = ServerService(store)

    def step(self, *, go_on=False):
        about = {"id": self._id, "computer": self._computer, "name": self.name, "goOn": go_on}
        result = self._page.evaluate(_STEP, about)
        if "stopped" in result:
            remedy = "--go-on" if result["remedy"] == "go on" else ""
            why = result["stopped"].replace("this browser", "this computer")
            raise Refused(f"{self.name} has stopped. {why} {remedy}")
        return result["done"] or None

    @classmethod
    def call_server(cls, witness, route, body):
        try:
            return msgspec.json.encode(
                {"answer": cls.everyone[witness]._call(route, body)}
            ).decode()
        except DecklogError as fault:
            return json.dumps({"refusal": str(fault), "isLate": isinstance(fault, OutOfDate)})

    def _call(self, route, body):
        access = SeatAccess(self._service, self._who, self._who.campaign)
        if body:
            request = msgspec.json.decode(body, type=wire.CommandRequest)
            return access.submit(request.command, request)
        if query := dict(parse_qsl(urlsplit(route).query)):
            # Short pages, so that every log here takes several.
            return access.page(int(query["after"]), int(query.get("limit", 7)))
        return self._service.summary(self._who, access.key)
