"""Training a small head on the word vectors of a frozen encoder."""
