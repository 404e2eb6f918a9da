"""The HTTP server. It keeps nothing that is not in its store, so several may share one."""
