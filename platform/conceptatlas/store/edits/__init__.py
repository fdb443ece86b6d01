"""An expert's last word: corrections that outlive every rebuild."""
