"""Everything that needs torch: encoders, vocabulary expansion, training and ONNX export."""
