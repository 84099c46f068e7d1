"""Ship-hours on a grid."""
