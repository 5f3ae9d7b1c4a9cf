"""Uyghur personal names: the word lists, and how names take suffixes. No native speaker has reviewed them."""
