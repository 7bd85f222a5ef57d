"""Campus sign-on. `cas` and `oidc` each need their extra, and load only when configured."""
