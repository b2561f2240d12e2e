"""Step 4 of a mail: carries out the commands that any seat can give."""
