"""Rule sets with planted faults, and some without, on which the study is tested."""
