"""Marking the work that learners hand in. book/scripts/marking.js is its page."""
