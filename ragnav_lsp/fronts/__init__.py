"""The ways in. Each translates a call, asks a Navigator and translates the answer back."""
