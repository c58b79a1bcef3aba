"""What a sampling rule, or the loop, returns in place of an arm."""

STOPPED = -1  # the stopping rule, or the sampling rule's own, is met
REPLAN = -2  # the rule's plan has run out, and its `replan` must run
OUT_OF_NOISE = -3
