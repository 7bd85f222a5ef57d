"""What every page shares: forms, tables, charts, and safe spreadsheet and Word output."""
