"""The local review and preview pages."""
