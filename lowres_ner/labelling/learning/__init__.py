"""What a project learns while it is labelled: pre-labels, the order of sentences, and the learning curve."""
