"""The posterior of one unknown number: exactly, and by Monte Carlo."""
