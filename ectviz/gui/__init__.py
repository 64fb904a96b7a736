"""The window. Widgets show a State and ask the Store for a new one."""
