"""The record of who saw or changed what."""
