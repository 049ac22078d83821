"""One reader of tools' arguments serves every host."""

from selfsense.hosts.tools import use_of
from selfsense.parse.tool_use import describe


def test_a_tool_that_no_host_has_is_read_by_its_arguments():
    use = use_of("new_tool", {"target": "orders"}, {}, "/srv/shop")
    call = describe(use.replace(status="failed"), "/srv/shop")
    assert (call.kind, call.status, call.label) == ("other", "failed", "new_tool orders")
