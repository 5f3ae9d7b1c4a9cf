"""The public functions, each composed from the folders below this one."""
