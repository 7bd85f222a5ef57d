"""Background jobs by the lease protocol, and the files that they read and write."""
