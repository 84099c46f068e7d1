"""A result under the analyst's verdicts. All of it needs only the standard library."""
