"""Speed and memory, each as a ratio to a baseline from the same run. See docs/performance.md."""
