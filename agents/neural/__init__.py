"""The network, its inputs and its files. These modules import torch."""
