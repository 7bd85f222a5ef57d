"""The Django apps. Each imports only from the layers below it; see docs/architecture.md."""
