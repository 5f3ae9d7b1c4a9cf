"""The tagger, its ONNX back end, ensembles and the model folder. Nothing here imports torch."""
