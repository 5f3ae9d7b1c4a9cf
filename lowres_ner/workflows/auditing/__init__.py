"""The steps of an audit: a fair opinion on each record, and a ranking of the disagreements."""
