"""The benchmark's Python tools."""
