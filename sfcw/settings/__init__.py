"""What a user can set, and the plug-ins that a setting can name."""
