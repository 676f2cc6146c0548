"""The course site as an LTI 1.3 tool: launches, deep links, the class list and grades."""
