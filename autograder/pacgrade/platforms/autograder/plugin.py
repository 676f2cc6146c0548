"""The Otter plugin through which `otter run` and `otter.api` grade with pacgrade's engine."""

from otter.plugins import AbstractOtterPlugin


class PacgradePlugin(AbstractOtterPlugin):
    pass
