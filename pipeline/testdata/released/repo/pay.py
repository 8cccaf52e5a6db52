import os


def charge(card):
    """Charge a card."""
    return os.getpid()


class Ledger:
    def add(self, entry):
        return entry
