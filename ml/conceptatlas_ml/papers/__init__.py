"""What each paper is and does: its role, what it is about, what it introduced and what it teaches."""
