"""What sfcw keeps outside itself: folders, downloads and indexes."""
