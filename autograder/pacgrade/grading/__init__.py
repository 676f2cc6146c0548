"""Variant + submission -> result."""
