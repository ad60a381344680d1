"""Exporting a policy as ONNX."""
