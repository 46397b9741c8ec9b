"""The capstone of chapter 21: a seeded cluster, and a scorecard for a design of its policies."""
