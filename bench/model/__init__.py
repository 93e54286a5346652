"""Estimates what marked regions of an Arm program cost, from a run under QEMU."""
