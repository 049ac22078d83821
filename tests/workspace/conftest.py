import pytest
from workspaces import NOTES, Workspace

TAX = "def tax(amount):\n    return amount * RATE\n\n\nRATE = 0.2\n"
THEIR_TAX = TAX + "\n\ndef exempt(customer):\n    return customer.is_charity\n"


@pytest.fixture
def clean(hooks):
    """Nothing is uncommitted, and no session has begun."""
    committed = {"app/tax.py": TAX, "app/cart.py": "ITEMS = []\n", "README.md": "# Shop\n"}
    return Workspace(hooks, committed | {".gitignore": "data/\n.env\ndist/\n*.log\n"})


@pytest.fixture
def theirs(clean):
    """The person has added a function to one file and written some notes. Then a session begins."""
    return clean.put({"app/tax.py": THEIR_TAX, "docs/visits.md": NOTES}).begin()
