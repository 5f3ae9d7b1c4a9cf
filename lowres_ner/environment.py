"""Settings that libraries read once, when they are imported. `import lowres_ner` applies them."""

import os


def configure() -> None:
    # ONNX Runtime would write a device id under the home folder and call its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # The Hub's client would describe this machine's software in each request.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # For a model with only .bin weights, transformers would start a thread that downloads it again, and that
    # keeps the process alive on a stalled network.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    # torch's threads spin for milliseconds while they wait for each other. When another program takes one of the
    # cores, that makes training many times slower.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
