"""Problem and assignment files, samplers, variants and rosters."""
