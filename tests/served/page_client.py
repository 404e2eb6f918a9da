"""Speaks to a server as a guest's page does, but with no browser."""

import json
from uuid import uuid4

import httpx
from bs4 import BeautifulSoup


class Unanswered(Exception):
    """The script would say that it is reconnecting, and keep the act's key."""


class Page:
    """It follows an invitation. Setting `url` moves it to another process, as a proxy might."""

    def __init__(self, url, token):
        self.url, self.head = url, 0
        headers = {"Sec-Fetch-Site": "same-origin"}
        # Plain HTTP needs no certificates, which are slow to load.
        self.http = httpx.Client(headers=headers, timeout=60, trust_env=False, verify=False)
        self.address = self._post("join", {"token": token})["address"]

    def ask(self, **request):
        """Returns the reply, which has the whole screen."""
        reply = self._post("console", {"address": self.address, "seen": self.head, **request})
        if reply["unreachable"]:
            raise Unanswered
        self.address, self.head = reply["address"], reply["head"]
        return reply

    def act(self, act, values, key=None):
        return self.ask(act=act, values=values, key=key or uuid4().hex)

    def text(self):
        return " ".join(BeautifulSoup(self.ask()["html"], "html.parser").get_text(" ").split())

    def beats(self):
        with self.http.stream("GET", f"{self.url}/events{self.address}") as stream:
            for line in stream.raise_for_status().iter_lines():
                if line.startswith("data:"):
                    yield json.loads(line.removeprefix("data:"))

    def _post(self, route, body):
        try:
            answer = self.http.post(f"{self.url}/{route}", json=body)
        except httpx.TransportError as fault:
            raise Unanswered from fault
        if answer.status_code >= 502:
            raise Unanswered
        assert answer.is_success, answer.text
        return answer.json()
