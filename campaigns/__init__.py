"""The bundled scenarios, a folder each."""
