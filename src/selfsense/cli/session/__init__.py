"""The commands that are used in a session. A plugin has no libraries, so argparse reads them.

Each module has `arguments`, which fills a parser, and `run`, whose docstring is its help.
"""

COMMANDS = """
    receipt restore rules review explain snooze wrong pins goal check dashboard claims annotate
    reservoir wip doctor forget
""".split()
