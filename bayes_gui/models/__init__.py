"""The models: each turns data and a prior into a target."""
