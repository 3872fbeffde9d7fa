"""The work behind both `import lstmgui` and the commands.

Each verb's module declares its options once, for argparse. A command parses its words with them, and
`keywords.py` parses a Python call with them, so the two accept and refuse the same things.
"""
