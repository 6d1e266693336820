"""Charts painted by Qt: on the screen, in a file and in a movie."""
