"""What each learning management system sends and accepts."""
