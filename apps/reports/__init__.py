"""Course reports and early warning."""
