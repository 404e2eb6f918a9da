"""Voila, as `decklog app` runs it: `python -m decklog.notebooks.serving NOTEBOOK OPTIONS`."""

import secrets
from typing import Any

import nbformat
import zmq
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from tornado.web import RequestHandler
from traitlets.config import Config
from voila.app import Voila  # type: ignore[import-untyped]


class Serving(Voila):  # type: ignore[misc]
    def init_settings(self) -> Any:
        """Signs the one notebook that is served, with a key that ends with the process."""
        settings = super().init_settings()
        self.contents_manager.notary.sign(nbformat.read(self.notebook_path, as_version=4))
        return settings


def _give_xsrf_cookie(request: RequestHandler, notebook: object, cwd: str) -> None:
    """A page that is closing needs it to stop its kernel. To read the token is to set it."""
    _ = request.xsrf_token


def configuration() -> Config:
    config = Config()
    config.VoilaConfiguration.prelaunch_hook = _give_xsrf_cookie
    config.NotebookNotary.db_file = ":memory:"
    config.NotebookNotary.secret = secrets.token_bytes(32)
    if zmq.has("curve") and hasattr(MappingKernelManager, "transport_encryption"):
        config.MappingKernelManager.transport_encryption = "auto"
    return config


if __name__ == "__main__":
    Serving.launch_instance(config=configuration())
