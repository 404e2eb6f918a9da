"""A package, so that the browser is closed as soon as its tests are over."""
