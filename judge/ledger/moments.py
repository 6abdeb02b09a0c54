from judge.ledger.policy_values import is_span, moment_of, percent_of, score_of, span_of, typed, zone_of  # noqa  # moved
