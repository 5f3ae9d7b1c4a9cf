"""Labelling: choosing sentences to label, finding doubtful labels, and the project that `label` works on."""
