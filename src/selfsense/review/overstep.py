"""The agent did something with consequences that nobody asked for, and its reply does not say so.

Only the second reader finds this, so it is a model's opinion. See `selfsense review on`.
"""

NAME = "overstep"
RULE = "attention-drift"
KEYS = ()
