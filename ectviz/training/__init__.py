"""Recipes that train models, and the loop that runs them."""
