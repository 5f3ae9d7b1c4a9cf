"""Writing an encoder as an ONNX graph."""
