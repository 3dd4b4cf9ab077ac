"""The readable definition of War. Everything else is tested against this."""
