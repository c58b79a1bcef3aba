"""None: the verdicts must not depend on tables that the project does not hold."""
