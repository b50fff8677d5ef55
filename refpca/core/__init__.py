"""What every package may use: arrays, errors, the conversion of input, and signs."""
