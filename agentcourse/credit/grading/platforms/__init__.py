"""What Canvas and Moodle call a hand-in, and the sheets that their grades go into."""
