"""Labelling: choosing sentences to label, and finding doubtful labels."""
