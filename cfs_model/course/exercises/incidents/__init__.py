"""Seeded incidents that mix the chapters: what an engineer sees, and a cause and a fix to find."""
