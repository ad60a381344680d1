"""What accounts for a finding, and the smallest change that is seen to mend it."""
