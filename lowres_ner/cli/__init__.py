"""The command line: one short file a command, around a public function."""
