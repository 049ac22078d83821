"""No token or key from a prompt or a command reaches our files."""

import pytest
from story import Story, sh

from selfsense.base.secrets import mask

# Made up, and in pieces so that no scanner takes them for real.
RANDOM = "9fK2" + "xQ7mZp4LwT8vB3nRc6Yd"
SECRETS = [
    ("export API_KEY={}", "plainlowercase"),
    ("curl -H 'Authorization: Bearer {}' host", "opaquevalue"),
    ("curl -u admin:{} host", "swordfish"),
    ("psql postgres://app:{}@db/shop", "swordfish"),
    ("login --password {}", "swordfish"),
    ("login --password 'correct {} staple'", "horsebattery"),
    ("PGPASSWORD='correct {}' psql", "horsebattery"),
    ("mysql -u root -p{} shop", "s3cretive"),
    ('post {{"token": "{}"}}', "opaquevalue"),
    ("get 'https://host/a?page=2&access_token={}'", "opaquevalue"),
    ("send {}", "ghp" + "_" + RANDOM),
    ("send {}", "sk" + "-ant-" + "abcdefghijklmnop"),
    ("send {}", "AKIA" + "ABCDEFGHIJKLMNOP"),
    ("send {}", "wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYzq8Kd2LmQe"),
    ("send {}", "0a1b2c3d" * 4),
    ("the password is {}", "swordfish"),
    ("the key is {}", RANDOM),
]


@pytest.mark.parametrize(("template", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_a_secret_reaches_no_file(hooks, template, secret):
    text = template.format(secret)
    story = (
        Story(f"Deploy the shop with {text}").prompt(f"Always use {text}").skill("s", f"`{text}`")
    )
    hooks.play(
        story.do(*[sh(text, f"error: refused {text}", 1)] * 3).reply(f"I ran {text} and it failed.")
    )
    stored = hooks.everything_stored()
    assert "[masked]" in stored
    assert secret[-9:] not in stored


def test_a_password_that_an_error_repeats_is_masked_there_too():
    refused = sh("login --password swordfish", "error: the server rejected swordfish", 1)
    assert "rejected [masked]" in Story().do(refused, refused, refused).message()


@pytest.mark.parametrize(
    "text",
    [
        "Never change the primary key of orders",
        "pytest tests/unit/test_invoice_rounding.py::test_total -p no:cacheprovider",
        "mkdir -p src/components/InvoiceSummaryTable && git push -u origin fix-2041",
        "All tests pass: 12 of 12",
        "--- FAIL: TestIsAnOldIdOnAnInvoiceSetToNil",
        "[@notes.md](file:///srv/shop/notes.md)",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text
