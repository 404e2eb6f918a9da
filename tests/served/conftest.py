from contextlib import closing

import pytest

from tests.served.servers import Relay, Server


@pytest.fixture
def start():
    """Starts servers on the test's store, and stops them afterwards."""
    servers = []

    def start(*options, **keys):
        servers.append(Server(*options, **keys))
        return servers[-1]

    yield start
    for server in servers:
        server.close()
        assert "Traceback" not in server.log()
        assert "was raised" not in server.log()


@pytest.fixture
def server(either, start):
    return start()


@pytest.fixture
def relay(server):
    with closing(Relay(server.port)) as relay:
        yield relay
