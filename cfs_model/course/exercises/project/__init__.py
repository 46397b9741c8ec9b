"""Chapter 20, in which a learner writes a simulator: its steps, checks and experiments."""
