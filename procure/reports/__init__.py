"""Renders results for people and pipelines. Nothing here computes a figure."""
