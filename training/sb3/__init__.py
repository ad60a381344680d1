"""Stable-Baselines3: its MaskablePPO as a trainer, and the batch engine as its VecEnv."""
