"""What a person is asked, and what each choice would do."""
