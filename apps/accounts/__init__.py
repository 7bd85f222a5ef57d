"""Users, memberships, departments and signing in."""
