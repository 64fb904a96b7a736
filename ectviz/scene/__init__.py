"""VTK actors for a View. No Qt, so pictures and video are drawn without a window."""
