"""Logistic regression on terms and their fragments."""
